"""Slugs and an operator's decisions."""

import datetime as dt
from collections.abc import Mapping

from sqlalchemy import Connection, select

from uptake.domain.findings import SlugRecord
from uptake.store.rows import upsert
from uptake.store.tables.ledger import FrameworkChoiceRow, SlugRow


def load_slugs(connection: Connection) -> dict[str, SlugRecord]:
    rows = connection.execute(select(SlugRow.slug, SlugRow.source, SlugRow.redirects_to))
    return {slug: SlugRecord(source, redirects_to) for slug, source, redirects_to in rows}


def save_slugs(connection: Connection, slugs: Mapping[str, SlugRecord]) -> None:
    known = load_slugs(connection)
    changed = (
        {"slug": slug, "source": record.source, "redirects_to": record.redirects_to}
        for slug, record in slugs.items()
        if known.get(slug) != record
    )
    upsert(connection, SlugRow, changed)


def framework_choices(connection: Connection) -> dict[str, bool]:
    """Whether each framework that the operator added or removed is tracked, oldest first."""
    query = select(FrameworkChoiceRow.name, FrameworkChoiceRow.tracked)
    rows = connection.execute(query.order_by(FrameworkChoiceRow.decided_at))
    return {row.name: row.tracked for row in rows}


def choose_framework(connection: Connection, name: str, tracked: bool) -> None:
    row = {"name": name, "tracked": tracked, "decided_at": dt.datetime.now(dt.UTC)}
    upsert(connection, FrameworkChoiceRow, [row])
