"""Add the workers' job queue, on PostgreSQL only."""

from pathlib import Path

from alembic import op

revision = "0003"
down_revision = "0002"

# A copy, because the installed library's schema changes with its version and a migration must not.
_SCHEMA = Path(__file__).parents[1] / "procrastinate_3.10.sql"


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":
        script = _SCHEMA.read_text(encoding="utf-8")
        connection.exec_driver_sql(script, execution_options={"no_parameters": True})
