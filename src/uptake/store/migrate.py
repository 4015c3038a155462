"""Bring a database to the current schema."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Engine, func, select

from uptake.store.revisions import MIGRATIONS, stored_revision

MIGRATION_LOCK = int.from_bytes(b"uptake:m")


def upgrade(engine: Engine, revision: str = "head") -> None:
    """Apply every pending migration or none. A second caller waits for the first."""
    with engine.begin() as connection:
        lock_schema(connection)
        # Whoever held the lock may have been a later release.
        stored_revision(connection)
        command.upgrade(alembic_config(connection), revision)


def lock_schema(connection: Connection) -> None:
    """Held until the transaction ends. On SQLite, a writing transaction is itself the lock."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
