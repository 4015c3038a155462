"""Record how far each source has been read, and how its last sync ended."""

import datetime as dt
from typing import Any

from sqlalchemy import Connection, delete, select

from uptake.store.rows import upsert
from uptake.store.tables.sources import SourceStateRow

# Not a source: it has a row only while the last analysis has failed.
ANALYSIS = "analysis"


def load_cursor(connection: Connection, source: str, scope: str = "") -> dict[str, Any]:
    query = select(SourceStateRow.cursor).filter_by(source=source, scope=scope)
    return connection.scalar(query) or {}


def save_cursor(
    connection: Connection, source: str, cursor: dict[str, Any], scope: str = ""
) -> None:
    _save(connection, source, scope, cursor=cursor)


def record_success(
    connection: Connection, source: str, scope: str = "", as_of: dt.datetime | None = None
) -> None:
    _save(connection, source, scope, succeeded_at=as_of or dt.datetime.now(dt.UTC), error=None)


def clear_failure(connection: Connection, source: str, scope: str = "") -> None:
    _save(connection, source, scope, error=None)


def record_failure(connection: Connection, source: str, error: str, scope: str = "") -> None:
    _save(connection, source, scope, failed_at=dt.datetime.now(dt.UTC), error=error)


def forget_source(connection: Connection, source: str, scope: str) -> None:
    connection.execute(delete(SourceStateRow).filter_by(source=source, scope=scope))


def _save(connection: Connection, source: str, scope: str, **values: Any) -> None:
    upsert(connection, SourceStateRow, [{"source": source, "scope": scope, **values}])
