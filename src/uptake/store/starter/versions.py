"""Which readers wrote the stored facts."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from uptake.store.tables.advisories import PatchStateRow
from uptake.store.tables.code import RepositoryRow
from uptake.store.tables.pulls import PullRepositoryRow
from uptake.store.tables.rules import RuleFilesRow
from uptake.store.tables.schemas import SchemaPackRow


def stored_versions(connection: Connection, frameworks: Collection[str]) -> dict[str, list[str]]:
    columns: dict[str, tuple[ColumnElement[str], ColumnElement[Any]]] = {
        "options": (RepositoryRow.name, RepositoryRow.extractor_version),
        "schemas": (SchemaPackRow.framework, SchemaPackRow.reader_version),
        "patches": (PatchStateRow.repository, PatchStateRow.reader_version),
        "contribution rules": (RuleFilesRow.repository, RuleFilesRow.reader_version),
        "pull requests": (PullRepositoryRow.name, PullRepositoryRow.reader_version),
    }
    stored = {}
    for reader, (name, version) in columns.items():
        found = connection.scalars(select(version).where(name.in_(frameworks)).distinct())
        stored[reader] = sorted(map(str, found))
    return stored
