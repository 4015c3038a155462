"""Walk a repository's lists from the least recently updated item, so that a walk can resume."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any

from uptake.domain.progress import SILENT, Progress
from uptake.domain.threads import Channel, Comment, Thread
from uptake.sources.github.client import GitHubClient, RefusedError, Reply
from uptake.sources.github.records import (
    as_comment,
    as_items,
    as_thread,
    expecting_githubs_shape,
    usable_records,
)

PAGE_SIZE = 100
_SMALL_PAGE = 10
# An item can reach a list some minutes after its `updated_at`.
_OVERLAP = dt.timedelta(minutes=5)
_SECOND = dt.timedelta(seconds=1)
_MOST_LINKS_IN_A_ROW = 10


class Listing(Enum):
    """Threads come first: once the comments are read too, every thread seen is complete."""

    THREADS = "issues"
    COMMENTS = "issues/comments"
    REVIEW_COMMENTS = "pulls/comments"

    @property
    def channel(self) -> Channel | None:
        channels = {Listing.COMMENTS: Channel.CONVERSATION, Listing.REVIEW_COMMENTS: Channel.INLINE}
        return channels.get(self)


@dataclass(frozen=True, slots=True)
class ListingPosition:
    """Where a walk goes on: at `next_url` if there is one, else at `since`."""

    since: str | None = None
    next_url: str | None = None
    etag: str | None = None


@dataclass(frozen=True, slots=True)
class ListingPage:
    records: Sequence[Thread | Comment]
    following: ListingPosition


class RemoteRepository:
    """Records carry the name that we asked by, whatever the repository is called today."""

    def __init__(self, client: GitHubClient, name: str, progress: Progress = SILENT) -> None:
        self._client = client
        self._name = name
        self._progress = progress
        with expecting_githubs_shape():
            found = client.get(f"/repos/{name}").content
            self.id = int(found["id"])
            self._path = f"/repos/{found['full_name']}"

    def walk(self, listing: Listing, position: ListingPosition) -> Iterator[ListingPage]:
        """Each page from `position` to the end of the list."""
        size, links_in_a_row = PAGE_SIZE, 0
        seen: set[Thread | Comment] = set()
        while True:
            reply, size = self._fetch(listing, position, size)
            if reply.is_unchanged:
                return
            read = partial(self._record, listing)
            records = usable_records(as_items(reply.content), read, self._progress)
            seen.update(records)
            if seen:
                newest = max(record.updated_at for record in seen)
                seen = {record for record in seen if record.updated_at >= newest - _OVERLAP}
            if not reply.next_url:
                yield ListingPage(records, _next_poll(position, reply, seen, size))
                return
            position = _next_page(position, reply, records, links_in_a_row)
            links_in_a_row = links_in_a_row + 1 if position.next_url else 0
            yield ListingPage(records, position)

    def reviews(self, number: int) -> list[Comment]:
        """The submitted reviews of one pull request; none where it has been deleted."""
        url: str | None = f"{self._path}/pulls/{number}/reviews?per_page={PAGE_SIZE}"
        found: list[Comment] = []
        while url:
            try:
                reply = self._client.get(url)
            except RefusedError as error:
                if error.status in {404, 410}:
                    break
                raise
            submitted = [
                {"pull_request_url": str(number)} | item
                for item in as_items(reply.content)
                if item.get("submitted_at")
            ]
            read = partial(as_comment, self._name, Channel.REVIEW)
            found += usable_records(submitted, read, self._progress)
            url = reply.next_url
        return found

    def _fetch(self, listing: Listing, position: ListingPosition, size: int) -> tuple[Reply, int]:
        query: dict[str, Any] = {"sort": "updated", "direction": "asc"}
        if listing is Listing.THREADS:
            query["state"] = "all"
        if position.since:
            query["since"] = position.since
        link = position.next_url
        while True:
            get = partial(self._client.get, can_ask_for_less=size > _SMALL_PAGE)
            try:
                if link:
                    return get(link), size
                path = f"{self._path}/{listing.value}"
                return get(path, query | {"per_page": size}, position.etag), size
            except RefusedError as error:
                if error.status == 502 and size > _SMALL_PAGE:
                    size //= 2
                elif not (link and error.status in {404, 422}):
                    raise
                link = None

    def _record(self, listing: Listing, item: dict[str, Any]) -> Thread | Comment:
        if listing.channel:
            return as_comment(self._name, listing.channel, item)
        return as_thread(self._name, item)


def _next_page(
    position: ListingPosition,
    reply: Reply,
    records: Sequence[Thread | Comment],
    links_in_a_row: int,
) -> ListingPosition:
    """Start again from the last time seen, because an edit shifts numbered pages and skips an item.

    Where many items share that time, starting again would read them twice, so follow the link.
    """
    if not records:
        return ListingPosition(position.since, reply.next_url)
    restart = records[-1].updated_at - _SECOND
    since = max(_timestamp(restart), position.since or "")
    repeated = sum(record.updated_at >= restart for record in records)
    overdue = links_in_a_row >= _MOST_LINKS_IN_A_ROW and repeated < len(records)
    if since != position.since and (repeated <= len(records) / 4 or overdue):
        return ListingPosition(since)
    return ListingPosition(since, reply.next_url)


def _next_poll(
    position: ListingPosition, reply: Reply, recent: set[Thread | Comment], size: int
) -> ListingPosition:
    """Overlap the last minutes, unless they are long past and would fill every poll's page."""
    following = ListingPosition(position.since)
    if recent:
        newest = max(record.updated_at for record in recent)
        crowded = len(recent) >= size and reply.sent_at > newest + _OVERLAP
        following = ListingPosition(_timestamp(newest + _SECOND if crowded else newest - _OVERLAP))
    # An ETag vouches for one page of one URL: items added after a full page would not change it.
    same_page = following.since == position.since and not position.next_url
    if same_page and size == PAGE_SIZE and len(reply.content) < size:
        return replace(following, etag=reply.etag)
    return following


def _timestamp(moment: dt.datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
