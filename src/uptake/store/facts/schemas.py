"""Save and load the packs of schemas: the instance's own, and the starter's that stand in."""

from collections.abc import Callable, Iterable, Mapping

from sqlalchemy import Connection, delete, select

from uptake.domain.schema import Schema
from uptake.domain.schema_packs import SchemaNames, SchemaPack
from uptake.store.facts.schema_packs import PackReader, unpack_names
from uptake.store.rows import as_row, insert_all, upsert
from uptake.store.tables.schemas import SchemaPackRow, StarterSchemaPackRow


def schema_contents(connection: Connection) -> dict[str, str]:
    """By framework. It changes whenever a pack does."""
    rows = connection.execute(select(SchemaPackRow.framework, SchemaPackRow.content))
    return {row.framework: row.content for row in sorted(rows)}


def save_pack(connection: Connection, framework: str, pack: SchemaPack) -> None:
    upsert(connection, SchemaPackRow, [dict(as_row(pack), framework=framework)])


def load_pack(
    connection: Connection, framework: str, or_starter: bool = False
) -> SchemaPack | None:
    for model in (SchemaPackRow, StarterSchemaPackRow) if or_starter else (SchemaPackRow,):
        query = select(model.reader_version, model.content, model.names, model.schemas)
        if row := connection.execute(query.filter_by(framework=framework)).first():
            return SchemaPack(*row)
    return None


def load_schemas(
    connection: Connection, frameworks: Iterable[str]
) -> dict[str, Callable[[str], Schema | None]]:
    """For each framework, its schema at a commit."""
    return {name: PackReader.of(load_pack(connection, name)).schema for name in frameworks}


def load_names(connection: Connection) -> dict[str, SchemaNames]:
    return {
        framework: unpack_names(names)
        for model in (StarterSchemaPackRow, SchemaPackRow)
        for framework, names in connection.execute(select(model.framework, model.names))
    }


def forget_pack(connection: Connection, framework: str) -> None:
    connection.execute(delete(SchemaPackRow).filter_by(framework=framework))


def stand_in_packs(connection: Connection, starter: Mapping[str, SchemaPack]) -> None:
    """Keeps those of `starter` whose framework has no pack of its own, and no others."""
    own, model = schema_contents(connection), StarterSchemaPackRow
    wanted = {name: pack for name, pack in starter.items() if name not in own}
    for name, content in connection.execute(select(model.framework, model.content)).all():
        if name in wanted and wanted[name].content == content:
            del wanted[name]
        else:
            connection.execute(delete(model).filter_by(framework=name))
    rows = (dict(as_row(pack), framework=name) for name, pack in wanted.items())
    insert_all(connection, model, rows)
