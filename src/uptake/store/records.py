"""The store's door: rows leave it as typed records."""

from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, Select, select

from uptake.store.tables.base import Base

T = TypeVar("T")


def load_records(
    connection: Connection,
    record_type: type[T],
    query: Select[Any],
    values: Mapping[str, object] | None = None,
) -> list[T]:
    """A column that the record has no field for is left out."""
    return [as_record(record_type, row) for row in connection.execute(query, values)]


def as_record(record_type: type[T], row: Row[Any]) -> T:
    """For a row that has more to say than the record."""
    validate: Callable[[object], T] = _validator(record_type)  # type: ignore[arg-type]
    return validate(row._asdict())


def load_table(
    connection: Connection, record_type: type[T], model: type[Base], **where: str
) -> list[T]:
    """In the order of the primary key. Sorted here, as the two databases collate differently."""
    query = select(model.__table__).filter_by(**where)
    primary_key = attrgetter(*(column.name for column in model.__table__.primary_key))
    return sorted(load_records(connection, record_type, query), key=primary_key)


@cache
def _validator(record_type: type[T]) -> Callable[[object], T]:
    return TypeAdapter(record_type).validate_python
