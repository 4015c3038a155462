"""Writes that every table needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, delete, insert

from uptake.store.tables.base import Base

T = TypeVar("T")
Row = Mapping[str, Any]


def batches(items: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def as_row(record: Any) -> dict[str, Any]:
    """A dataclass as column values, with its nested parts ready for JSON columns."""
    return {
        name: to_jsonable_python(value) if _is_nested(value) else value
        for name, value in ((field.name, getattr(record, field.name)) for field in fields(record))
    }


def _is_nested(value: Any) -> bool:
    return isinstance(value, tuple | list | dict) or is_dataclass(value)


def insert_all(connection: Connection, model: type[Base], rows: Iterable[Row]) -> None:
    for batch in batches(rows):
        connection.execute(insert(model), batch)


def replace_all(connection: Connection, model: type[Base], rows: Iterable[Row]) -> None:
    connection.execute(delete(model))
    insert_all(connection, model, rows)


def insert_on_conflict(connection: Connection, model: type[Base]) -> Any:
    """The dialect's own insert. Importing the other dialect would slow `uptake check`."""
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(model)


def upsert(
    connection: Connection, model: type[Base], rows: Iterable[Row], key: Sequence[str] = ()
) -> None:
    """Insert rows, or update the given columns where `key` (by default the primary one) exists."""
    key = key or [column.name for column in model.__table__.primary_key]
    for batch in batches(rows):
        statement = insert_on_conflict(connection, model)
        changed = {name: statement.excluded[name] for name in batch[0] if name not in key}
        statement = statement.on_conflict_do_update(index_elements=key, set_=changed)
        connection.execute(statement, batch)
