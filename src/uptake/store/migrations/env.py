"""Alembic's entry point, for `uptake` itself and for the `alembic` command."""

from typing import Any

from alembic import context
from sqlalchemy import Connection

from uptake.store.database import connect
from uptake.store.tables import full_metadata
from uptake.store.tables.base import UtcDateTime


def is_modelled(name: str | None, _type: str, _parents: Any) -> bool:
    """Full-text tables, columns and indexes are written by hand, per dialect.

    The job queue's are Procrastinate's own.
    """
    return not any(mark in (name or "") for mark in ("_fts", "procrastinate_"))


def render_item(kind: str, item: Any, _context: Any) -> Any:
    return "sa.DateTime()" if kind == "type" and isinstance(item, UtcDateTime) else False


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=full_metadata(),
        include_name=is_modelled,
        render_item=render_item,
    )
    with context.begin_transaction():
        context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    with connect(context.get_x_argument(as_dictionary=True)["url"]).begin() as own_connection:
        run(own_connection)
