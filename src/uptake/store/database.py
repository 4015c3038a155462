"""Open the database, on SQLite or PostgreSQL."""

from pathlib import Path
from typing import Any

from sqlalchemy import Engine, create_engine, event, make_url


def connect(url: str) -> Engine:
    """An engine for `url`, with the schema as it stands."""
    parsed = make_url(url)
    if parsed.drivername in {"postgres", "postgresql"}:
        parsed = parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() != "sqlite":
        return create_engine(parsed, pool_pre_ping=True)
    Path(parsed.database or "").parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(parsed, connect_args={"timeout": 120})
    event.listen(engine, "connect", _use_write_ahead_log)
    return engine


def open_database(url: str) -> Engine:
    """An engine for `url`, created or migrated as needed."""
    from uptake.store.migrate import upgrade

    engine = connect(url)
    upgrade(engine)
    return engine


def _use_write_ahead_log(connection: Any, _record: Any) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=NORMAL")
