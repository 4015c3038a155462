"""Add bug reports and their fixes, and what lets an analysis judge only changed threads."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for name, kind, default in (
        ("bugs_in", sa.JSON(), "[]"),
        ("post_kind", sa.Text(), "other"),
        ("merged_in_git", sa.Boolean(), sa.false()),
        ("all_comments_read", sa.Boolean(), sa.false()),
    ):
        column = sa.Column(name, kind, nullable=False, server_default=default)
        op.add_column("thread_findings", column)
    op.create_table(
        "thread_changes",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("is_post", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "number", "is_post", name=op.f("pk_thread_changes")),
    )
    op.create_table(
        "thread_bases",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("repository", name=op.f("pk_thread_bases")),
    )
    op.create_table(
        "thread_bugs",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "number", "method", name=op.f("pk_thread_bugs")),
    )
    op.create_table(
        "thread_fix_links",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("report", sa.Integer(), nullable=False),
        sa.Column("pull", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint(
            "repository", "number", "report", "pull", name=op.f("pk_thread_fix_links")
        ),
    )
