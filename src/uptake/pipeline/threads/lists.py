"""The steps that read a repository's lists. Each yields after a page, to give up its turn."""

import datetime as dt
from collections.abc import Iterator

from uptake.domain.thread_cursor import ThreadCursor
from uptake.pipeline.threads.copy import ThreadsCopy
from uptake.sources.github.client import RefusedError
from uptake.sources.github.listings import Listing
from uptake.sources.github.repository import GONE
from uptake.store.facts import threads as store

# No list shows a deletion, so open threads are listed again, and with a token everything is.
RELIST_OPEN_EVERY = dt.timedelta(days=3)
RELIST_EVERY = dt.timedelta(days=30)


def look_up(copy: ThreadsCopy) -> Iterator[None]:
    found = copy.remote.look_up()
    with copy.saving() as connection:
        if copy.cursor.id != found:
            # The first sync, or the name has passed to another repository.
            copy.cursor = ThreadCursor(id=found, listed_at=_now())
            store.forget(connection, copy.name, unlisted_since=None)
        copy.cursor.present_name = copy.remote.present_name
    yield from ()


def read_open_threads(copy: ThreadsCopy) -> Iterator[None]:
    cursor, done = copy.cursor, 0
    if cursor.open_listed_at and _now() < cursor.open_listed_at + RELIST_OPEN_EVERY:
        return
    cursor.open_began = cursor.open_began or _now()
    for page in copy.remote.open_threads(cursor.open_next_url):
        cursor.open_next_url = page.following.next_url
        copy.save(page.records)
        done += len(page.records)
        copy.progress.update(f"{copy.name}: open threads", done)
        if cursor.open_next_url:
            yield
    cursor.open_listed_at, cursor.open_began, cursor.open_next_url = cursor.open_began, None, None


def read_threads(copy: ThreadsCopy) -> Iterator[None]:
    yield from copy.walk(Listing.THREADS, copy.cursor.poll)
    copy.cursor.threads_read_at = _now()


def read_comments(listing: Listing, copy: ThreadsCopy) -> Iterator[None]:
    """With pull requests turned off, GitHub may have neither list of comments."""
    is_offered = True
    try:
        yield from copy.walk(listing, copy.cursor.poll)
    except RefusedError as error:
        if error.status not in GONE:
            raise
        # This raises where the repository itself has gone.
        copy.remote.look_up()
        is_offered = False
    if listing is Listing.COMMENTS:
        copy.cursor.has_comment_list = is_offered


def relist(copy: ThreadsCopy) -> Iterator[None]:
    cursor = copy.cursor
    if not (copy.has_token and cursor.listed_at and cursor.listed_at + RELIST_EVERY < _now()):
        return
    # Comments that were read singly are in no list, and would be taken for deleted.
    if not cursor.has_comment_list:
        return
    began = cursor.relist_began = cursor.relist_began or _now()
    for listing in Listing:
        try:
            yield from copy.walk(listing, cursor.relist)
        except RefusedError as error:
            if not (listing is Listing.REVIEW_COMMENTS and error.status in GONE):
                raise
    with copy.saving() as connection:
        listed = store.count_threads(connection, copy.name, listed_since=began)
        # A list that has lost half of its threads is more likely broken than true.
        if 2 * listed >= store.count_threads(connection, copy.name):
            store.forget(connection, copy.name, unlisted_since=began)
        cursor.relist, cursor.relist_began, cursor.listed_at = {}, None, _now()


def _now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)
