"""Advisories take the place of fixes. The stored fixes are copied as detected advisories."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_KEPT = ("framework", "commit", "repository", "date", "title", "pull_request", "path")
_DETECTED = {"kind": "fix", "effect": "silent", "area": "other", "basis": "detected"}
_LISTS = ("methods", "affected", "trainers", "when", "unset")


def upgrade() -> None:
    required = ("framework", "commit", "repository", *_DETECTED, "title", "path")
    optional = ("summary", "first_release", "fixed_by", "only")
    advisories = op.create_table(
        "advisories",
        *(sa.Column(name, sa.Text(), nullable=False) for name in required),
        *(sa.Column(name, sa.Text(), nullable=True) for name in optional),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in _LISTS),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("pull_request", sa.Integer(), nullable=True),
        sa.Column("start_is_known", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("framework", "commit", name=op.f("pk_advisories")),
    )
    op.create_table(
        "advisory_coverage",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("examined_through", sa.Date(), nullable=False),
        sa.Column("read_since", sa.Date(), nullable=True),
        sa.Column("read_through", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint("framework", name=op.f("pk_advisory_coverage")),
    )
    fixes = sa.table(
        "fixes",
        *(sa.column(name, advisories.c[name].type) for name in (*_KEPT, "first_release")),
        sa.column("method"),
        sa.column("missing_from", sa.JSON()),
    )
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for fix in op.get_bind().execute(sa.select(fixes).order_by(fixes.c.method)).mappings():
        new = {name: fix[name] for name in (*_KEPT, "first_release")} | _DETECTED
        new |= {"start_is_known": True} | {name: [] for name in _LISTS}
        row = rows.setdefault((fix["framework"], fix["commit"]), new)
        row["methods"].append(fix["method"])
        row["affected"] += (tag for tag in fix["missing_from"] if tag not in row["affected"])
    op.bulk_insert(advisories, list(rows.values()))
