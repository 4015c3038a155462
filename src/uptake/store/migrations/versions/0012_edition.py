"""Add which release of Uptake made the findings."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("analysis", sa.Column("edition", sa.Text()))
