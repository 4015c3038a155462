"""Which schema a database has, and which the program knows, without the cost of Alembic."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from uptake.domain.errors import UptakeError

MIGRATIONS = Path(__file__).with_name("migrations")


class NewerSchemaError(UptakeError):
    """A later release has migrated the database."""


def known_revisions() -> list[str]:
    """Oldest first. Each migration's file name starts with its four-digit revision."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def latest_revision() -> str:
    return known_revisions()[-1]


def stored_revision(connection: Connection) -> str | None:
    """None for an empty database. One that a later release has migrated is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    return checked_revision(connection)


def checked_revision(connection: Connection) -> str | None:
    """The same in one query, for a database that has been opened before."""
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in known_revisions():
        raise NewerSchemaError(
            f"The database is newer than this program: its schema is {revision!r}, and this "
            f"release of Uptake knows up to {latest_revision()!r}. Upgrade Uptake, or set "
            "UPTAKE_DATABASE_URL to another database. Nothing was changed."
        )
    return revision
