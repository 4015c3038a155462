"""Count amendments to an analysis, and take the tags of a missing file out of its sentence."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_MISSING = "its content is missing from the git directory"


def upgrade() -> None:
    op.add_column("analysis", sa.Column("amendments", sa.Integer(), nullable=True))
    connection = op.get_bind()
    table = sa.table("frameworks", sa.column("name"), sa.column("unread_files", sa.JSON()))
    for name, files in connection.execute(sa.select(table)).all():
        for file in files:
            if file["reason"].startswith(_MISSING):
                tags = file["reason"].removeprefix(_MISSING).removeprefix(", in ")
                file.update(
                    reason=_MISSING, is_missing=True, releases=tags.split(", ") if tags else []
                )
        connection.execute(sa.update(table).filter_by(name=name).values(unread_files=files))
