"""Add a framework's own address, its upstream and its present name."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for name in ("address", "upstream"):
        op.add_column("framework_choices", sa.Column(name, sa.Text()))
    for name in ("address", "upstream", "renamed_to"):
        op.add_column("frameworks", sa.Column(name, sa.Text()))
    op.add_column(
        "advisories",
        sa.Column("branch_lacks", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("advisories", sa.Column("upstream_release", sa.Text()))
    op.create_table(
        "forks",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("upstream", sa.Text(), nullable=False),
        sa.Column("marks", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("framework", name=op.f("pk_forks")),
    )
