"""Add the digests of profiles' anchors."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "fingerprints",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("anchors", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("framework", "commit", name=op.f("pk_fingerprints")),
    )
