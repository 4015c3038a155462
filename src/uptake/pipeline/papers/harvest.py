"""Harvest the records that changed since the last sync, resuming where that one stopped."""

import datetime as dt
from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Any, Self

from uptake.papers.scope import POOL_START
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.intake import take_in
from uptake.sources.arxiv.client import ArxivClient
from uptake.sources.arxiv.oai import ExpiredToken, HarvestPage, day_of, first_page, next_page
from uptake.store.operating.source_states import load_cursor, save_cursor

SOURCE = "papers"
_DAY = dt.timedelta(days=1)
_SHORT_LISTING = dt.timedelta(days=30)
_MAX_RESTARTS = 3
_TOKEN_LASTS = dt.timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class _HarvestPosition:
    """In the listing from `start` to `until`, whose first page arXiv dated `begun_on`."""

    start: dt.date = POOL_START
    until: dt.date | None = None
    token: str | None = None
    begun_on: dt.date | None = None
    token_given_at: dt.datetime | None = None

    @classmethod
    def from_cursor(cls, cursor: dict[str, Any]) -> Self:
        start, until, begun_on = (
            dt.date.fromisoformat(cursor[key]) if cursor.get(key) else None
            for key in ("from", "until", "begun_on")
        )
        given = cursor.get("token_given_at")
        given_at = dt.datetime.fromisoformat(given) if given else None
        return cls(start or POOL_START, until, cursor.get("token"), begun_on, given_at)

    def as_cursor(self) -> dict[str, Any]:
        days = {"from": self.start, "until": self.until, "begun_on": self.begun_on}
        days["token_given_at"] = self.token_given_at
        return {key: str(day) for key, day in days.items() if day} | {"token": self.token}

    def after(self, page: HarvestPage) -> "_HarvestPosition":
        begun_on = self.begun_on if self.token and self.begun_on else page.answered_at.date()
        if page.token:
            return replace(
                self, token=page.token, begun_on=begun_on, token_given_at=page.answered_at
            )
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
            start = max(position.start, day_of(position.token or "") or position.start)
            instance.progress.note(f"Our place at arXiv has expired; listing again from {start}.")
            # Tokens last a day, which throttling can use up. Short listings keep their progress.
            position, is_current = _short_listing(start, position.begun_on), True
            continue
        is_last = not page.token and not position.until
        position = position.after(page)
        with instance.engine.begin() as connection:
            take_in(connection, page.papers, wanted, tells_of_withdrawals=True)
            save_cursor(connection, SOURCE, position.as_cursor())
        for problem in page.problems:
            instance.progress.note(f"Skipped arXiv record {problem}")
        records += len(page.papers)
        instance.progress.update("Harvesting arXiv", records)
        if is_last and is_current:
            return
        is_current = is_current or not page.token


def _fetch(client: ArxivClient, position: _HarvestPosition) -> HarvestPage:
    if not position.token:
        return first_page(client, position.start, position.until)
    page, given_at = next_page(client, position.token), position.token_given_at
    # arXiv still answers an old token, though revisions have since moved papers behind its offset.
    is_same_day = given_at and given_at.date() == page.answered_at.date()
    if not (given_at and is_same_day and page.answered_at - given_at <= _TOKEN_LASTS):
        raise ExpiredToken("arXiv's resumption tokens expire before they can be used")
    return page
