"""The schemas of a framework's releases. `store.facts.schema_packs` gives the bytes' format."""

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Fact, Finding, options


class SchemaPackRow(Fact):
    """`content` changes whenever the trees that were to be read do."""

    __tablename__ = "schema_packs"

    framework: ColumnElement[str] = options(primary_key=True)
    reader_version: ColumnElement[int]
    content: ColumnElement[str]
    names: ColumnElement[bytes]
    schemas: ColumnElement[bytes]


class StarterSchemaPackRow(Finding):
    """Stands in while a framework has no pack of its own."""

    __tablename__ = "starter_schema_packs"

    framework: ColumnElement[str] = options(primary_key=True)
    reader_version: ColumnElement[int]
    content: ColumnElement[str]
    names: ColumnElement[bytes]
    schemas: ColumnElement[bytes]
