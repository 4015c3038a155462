"""Add what the profiles say of each tree, and what tells "not found" from "not there"."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "tree_offers",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("release", sa.Text(), nullable=False),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("offers", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("denials", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("changed_rules", sa.JSON(), nullable=False),
        sa.Column("was_read", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("framework", "release", name=op.f("pk_tree_offers")),
    )
    for table, column, default in (
        ("methods", "often_unnamed", sa.false()),
        ("implementations", "is_named", sa.true()),
        ("implementations", "is_whole", sa.true()),
        ("implementations", "is_combination", sa.false()),
        ("frameworks", "has_python", sa.true()),
    ):
        op.add_column(
            table, sa.Column(column, sa.Boolean(), nullable=False, server_default=default)
        )
