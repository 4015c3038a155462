"""Slugs and an operator's decisions."""

import datetime as dt
from collections.abc import Mapping

from sqlalchemy import Connection, select

from uptake.domain.findings import SlugRecord
from uptake.domain.frameworks import FrameworkChoice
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


def framework_choices(connection: Connection) -> dict[str, FrameworkChoice]:
    """Of each framework that the operator added or removed, oldest first."""
    rows = connection.execute(select(FrameworkChoiceRow).order_by(FrameworkChoiceRow.decided_at))
    return {row.name: FrameworkChoice(row.tracked, row.address, row.upstream) for row in rows}


def choose_framework(
    connection: Connection,
    name: str,
    tracked: bool,
    address: str | None = None,
    upstream: str | None = None,
) -> None:
    """A new address keeps its place in the order, by which short names are given out."""
    since = connection.scalar(
        select(FrameworkChoiceRow.decided_at).filter_by(name=name, tracked=tracked)
    )
    row = {"name": name, "tracked": tracked, "decided_at": since or dt.datetime.now(dt.UTC)}
    upsert(connection, FrameworkChoiceRow, [row | {"address": address, "upstream": upstream}])
