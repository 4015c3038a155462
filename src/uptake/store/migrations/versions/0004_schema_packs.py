"""Add the schemas of releases."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("schema_packs", "starter_schema_packs"):
        op.create_table(
            table,
            sa.Column("framework", sa.Text(), nullable=False),
            sa.Column("reader_version", sa.Integer(), nullable=False),
            sa.Column("content", sa.Text(), nullable=False),
            sa.Column("names", sa.LargeBinary(), nullable=False),
            sa.Column("schemas", sa.LargeBinary(), nullable=False),
            sa.PrimaryKeyConstraint("framework", name=op.f(f"pk_{table}")),
        )
