"""Reach the workers' queue, which exists on PostgreSQL only."""

from typing import Any

from sqlalchemy import Connection, Engine, text

# A worker reports every 10 seconds.
SILENT_SECONDS = 60
_RECENTLY = f"now() - interval '{SILENT_SECONDS} seconds'"
_COUNTS = text(
    f"""SELECT (SELECT count(*) FROM procrastinate_workers WHERE last_heartbeat > {_RECENTLY}),
        count(*) FILTER (WHERE status = 'todo'), count(*) FILTER (WHERE status = 'doing')
    FROM procrastinate_jobs WHERE task_name = 'sync'"""
)
_ACTIVITY = text(
    f"""SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = :name AND query_start > {_RECENTLY}"""
)


def has_queue(engine: Engine) -> bool:
    return engine.dialect.name == "postgresql"


def connection_options(engine: Engine, name: str) -> dict[str, Any]:
    """For a psycopg connection to the same database, which the server will know as `name`."""
    options = engine.url.translate_connect_args(username="user", database="dbname")
    return {**options, **engine.url.query, "application_name": name}


def queue_counts(connection: Connection) -> tuple[int, int, int] | None:
    """Live workers, waiting syncs and running syncs. None where there is no queue."""
    if not has_queue(connection.engine):
        return None
    workers, waiting, running = connection.execute(_COUNTS).one()
    return workers, waiting, running


def is_active(connection: Connection, name: str) -> bool:
    """Whether a connection of that name has asked anything lately."""
    return bool(connection.scalar(_ACTIVITY, {"name": name}))
