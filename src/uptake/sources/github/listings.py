"""A repository's lists, and where a walk from the least recently updated item goes on."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from uptake.domain.threads import Channel, Comment, Thread
from uptake.sources.github.client import Reply
from uptake.sources.github.paging import PAGE_SIZE

# An item can reach a list some minutes after its `updated_at`.
OVERLAP = dt.timedelta(minutes=5)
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


def next_page(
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


def next_poll(
    position: ListingPosition, reply: Reply, recent: set[Thread | Comment], size: int
) -> ListingPosition:
    """Overlap the last minutes, unless they are long past and would fill every poll's page."""
    following = ListingPosition(position.since)
    if recent:
        newest = max(record.updated_at for record in recent)
        crowded = len(recent) >= size and reply.sent_at > newest + OVERLAP
        following = ListingPosition(_timestamp(newest + _SECOND if crowded else newest - OVERLAP))
    # An ETag vouches for one page of one URL: items added after a full page would not change it.
    same_page = following.since == position.since and not position.next_url
    if same_page and size == PAGE_SIZE and len(reply.content) < size:
        return replace(following, etag=reply.etag)
    return following


def _timestamp(moment: dt.datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
