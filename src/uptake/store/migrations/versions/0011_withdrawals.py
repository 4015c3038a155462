"""Add the day on which a paper was withdrawn."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("papers", sa.Column("withdrawn_on", sa.Date()))
    op.add_column(
        "papers",
        sa.Column("withdrawal_asked", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
