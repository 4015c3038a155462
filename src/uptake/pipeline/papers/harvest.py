"""Harvest the records that changed since the last sync, resuming where that one stopped."""

import datetime as dt
from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Any, Self

from uptake.papers.scope import POOL_START
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.intake import take_in
from uptake.sources.arxiv.client import ArxivClient
from uptake.sources.arxiv.oai import ExpiredToken, HarvestPage, first_page, next_page
from uptake.store.operating.source_states import load_cursor, save_cursor

SOURCE = "papers"
_DAY = dt.timedelta(days=1)
_SHORT_LISTING = dt.timedelta(days=30)
_MAX_RESTARTS = 3


@dataclass(frozen=True, slots=True)
class _HarvestPosition:
    """In the listing from `start` to `until`, whose first page arXiv dated `begun_on`."""

    start: dt.date = POOL_START
    until: dt.date | None = None
    token: str | None = None
    begun_on: dt.date | None = None

    @classmethod
    def from_cursor(cls, cursor: dict[str, Any]) -> Self:
        start, until, begun_on = (
            dt.date.fromisoformat(cursor[key]) if cursor.get(key) else None
            for key in ("from", "until", "begun_on")
        )
        return cls(start or POOL_START, until, cursor.get("token"), begun_on)

    def as_cursor(self) -> dict[str, Any]:
        days = {"from": self.start, "until": self.until, "begun_on": self.begun_on}
        return {key: str(day) for key, day in days.items() if day} | {"token": self.token}

    def after(self, page: HarvestPage) -> "_HarvestPosition":
        begun_on = self.begun_on if self.token and self.begun_on else page.answered_on
        if page.token:
            return replace(self, token=page.token, begun_on=begun_on)
        if self.until:
            return _short_listing(self.until + _DAY, begun_on)
        # A record may change, or be dated, just before the first page and still be missing from it.
        return _HarvestPosition(max(POOL_START, begun_on - _DAY))


def _short_listing(start: dt.date, today: dt.date | None) -> _HarvestPosition:
    until = start + _SHORT_LISTING
    return _HarvestPosition(start, until if today and until < today - _DAY else None)


def harvest(instance: Instance, client: ArxivClient, wanted: Set[str]) -> None:
    """Each page is committed with the position after it, so a crash loses nothing."""
    with instance.engine.connect() as connection:
        position = _HarvestPosition.from_cursor(load_cursor(connection, SOURCE))
    # A listing begun by an earlier sync ends at that sync's date, and needs another after it.
    is_current = position.token is None
    records = restarts = 0
    while True:
        try:
            page = _fetch(client, position)
        except ExpiredToken:
            if (restarts := restarts + 1) > _MAX_RESTARTS:
                raise
            instance.progress.note(f"arXiv lost our place; listing again from {position.start}.")
            # Tokens last a day, which throttling can use up. Short listings keep their progress.
            position, is_current = _short_listing(position.start, position.begun_on), True
            continue
        is_last = not page.token and not position.until
        position = position.after(page)
        with instance.engine.begin() as connection:
            take_in(connection, page.papers, wanted)
            save_cursor(connection, SOURCE, position.as_cursor())
        for problem in page.problems:
            instance.progress.note(f"Skipped arXiv record {problem}")
        records += len(page.papers)
        instance.progress.update("Harvesting arXiv", records)
        if is_last and is_current:
            return
        is_current = is_current or not page.token


def _fetch(client: ArxivClient, position: _HarvestPosition) -> HarvestPage:
    if position.token:
        return next_page(client, position.token)
    return first_page(client, position.start, position.until)
