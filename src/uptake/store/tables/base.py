"""What all tables share. Each model says by its base whether it can be recomputed.

A model is a typed name for a Core table and its columns, and is never instantiated. Nothing here
needs the ORM, whose import and mappers would take a fifth of the time of `uptake check`.
"""

import datetime as dt
from inspect import get_annotations
from types import NoneType, UnionType
from typing import Any, ClassVar, get_args

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)


class UtcDateTime(TypeDecorator[dt.datetime]):
    """SQLite forgets time zones, so both databases hold naive UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: Dialect) -> dt.datetime | None:
        return value and value.astimezone(dt.UTC).replace(tzinfo=None)

    def process_result_value(
        self, value: dt.datetime | None, dialect: Dialect
    ) -> dt.datetime | None:
        return value and value.replace(tzinfo=dt.UTC)


_TYPES: dict[Any, Any] = {
    str: Text,
    int: Integer,
    float: Double,
    bool: Boolean,
    bytes: LargeBinary,
    dt.date: Date,
    dt.datetime: UtcDateTime,
    list[Any]: JSON,
    dict[str, Any]: JSON(none_as_null=True),
}


def options(type_: Any = None, **others: Any) -> Any:
    """What a column needs beyond its annotation, as `Column` takes it."""
    return {"type_": type_, **others} if type_ else others


def _column(name: str, annotation: Any, given: dict[str, Any]) -> Column[Any]:
    [held] = get_args(annotation)
    kinds = set(get_args(held)) if isinstance(held, UnionType) else {held}
    [kind] = kinds - {NoneType}
    return Column(name, nullable=NoneType in kinds, **{"type_": _TYPES[kind], **given})


class Base:
    __tablename__: ClassVar[str]
    __indexes__: ClassVar[tuple[Index, ...]] = ()
    __table__: ClassVar[Table]

    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        }
    )

    def __init_subclass__(cls) -> None:
        columns = [
            _column(name, annotation, vars(cls).get(name, {}))
            for name, annotation in get_annotations(cls).items()
        ]
        for column in columns:
            setattr(cls, column.name, column)
        if columns:
            cls.__table__ = Table(cls.__tablename__, cls.metadata, *columns, *cls.__indexes__)

    @classmethod
    def __clause_element__(cls) -> Table:
        """Lets the model stand for its table, as in `insert(Model)`."""
        return cls.__table__


class Fact(Base):
    """What a source said."""


class Finding(Base):
    """What an analysis concluded from facts and the catalog."""


class Ledger(Base):
    """What cannot be recomputed."""
