"""The steps that cost a request for each thread, and so choose their threads."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence

from uptake.domain.threads import Channel, Thread
from uptake.pipeline.threads.copy import ThreadsCopy
from uptake.sources.github.client import TOO_HEAVY, RefusedError
from uptake.sources.github.paging import PAGE_SIZE
from uptake.store.facts import threads as store
from uptake.threads.judge import may_be_a_proposal

# The lists bring these comments again, so each one delays the end of the first reading.
OPEN_PROPOSALS_READ_EARLY = 10
ASK_AGAIN_AFTER = dt.timedelta(days=1)
_MOST_ERRORS_IN_A_ROW = 3


def read_open_proposals(copy: ThreadsCopy) -> Iterator[None]:
    """The comments of the newest, ahead of lists that take hours."""
    if copy.cursor.has_finished_once:
        return
    with copy.engine.connect() as connection:
        threads = _newest_first(store.open_threads(connection, copy.name))
    if threads and threads[0].number > PAGE_SIZE:
        chosen = list(filter(may_be_a_proposal, threads))[:OPEN_PROPOSALS_READ_EARLY]
        yield from _one_by_one(copy, "open proposals", _incomplete(copy, chosen), _read_whole)


def drop_gone_threads(copy: ThreadsCopy) -> Iterator[None]:
    """Asks after the open threads that the last list of them lacked."""
    with copy.engine.connect() as connection:
        unlisted = store.open_threads(connection, copy.name, copy.cursor.open_listed_at)
    yield from _one_by_one(copy, "unlisted threads", unlisted, _confirm)


def read_single_threads(copy: ThreadsCopy) -> Iterator[None]:
    """Those whose comments no list will bring."""
    cursor = copy.cursor
    owed = {*cursor.transferred_in, *cursor.set_aside}
    numbers = owed if cursor.has_comment_list else None
    with copy.engine.connect() as connection:
        chosen = [
            thread
            for threads in store.thread_batches(connection, copy.name, numbers)
            for thread in _incomplete(copy, threads)
            if thread.number in owed or thread.is_open or may_be_a_proposal(thread)
        ]
    yield from _one_by_one(copy, "single threads", _newest_first(chosen), _read_whole)


def read_reviews(copy: ThreadsCopy) -> Iterator[None]:
    """Only where they can change an outcome."""
    with copy.engine.connect() as connection:
        pulls = store.pulls_with_unread_reviews(connection, copy.name)
    wanted = list(filter(may_be_a_proposal, pulls))
    with copy.engine.begin() as connection:
        passed_over = {pull.number for pull in pulls} - {pull.number for pull in wanted}
        store.mark_reviews_read(connection, copy.name, passed_over)
    yield from _one_by_one(copy, "reviews", _newest_first(wanted), _read_reviews_of)


def _one_by_one(
    copy: ThreadsCopy,
    what: str,
    threads: Sequence[Thread],
    read: Callable[[ThreadsCopy, Thread], None],
) -> Iterator[None]:
    """A thread that GitHub cannot serve is set aside, so that it holds up no other."""
    set_aside, lately = copy.cursor.set_aside, dt.datetime.now(dt.UTC) - ASK_AGAIN_AFTER
    threads = [thread for thread in threads if set_aside.get(thread.number, lately) <= lately]
    errors_in_a_row = 0
    for done, thread in enumerate(threads, 1):
        try:
            read(copy, thread)
            errors_in_a_row = 0
        except RefusedError as error:
            if error.status not in TOO_HEAVY:
                raise
            _set_aside(copy, thread)
            if (errors_in_a_row := errors_in_a_row + 1) == _MOST_ERRORS_IN_A_ROW:
                raise
            copy.progress.note(f"{copy.name}#{thread.number} is left for later. {error}")
        copy.progress.update(f"{copy.name}: {what}", done, len(threads))
        yield


def _set_aside(copy: ThreadsCopy, thread: Thread) -> None:
    copy.cursor.set_aside[thread.number] = dt.datetime.now(dt.UTC)
    with copy.saving() as connection:
        store.mark_changed(connection, copy.name, [thread.number])


def _read_whole(copy: ThreadsCopy, thread: Thread) -> None:
    comments = copy.remote.comments(thread.number, Channel.CONVERSATION)
    if comments is None:
        _set_aside(copy, thread)
        return
    # Every comment on a line of code belongs to a review.
    if thread.is_pull and (reviews := copy.remote.comments(thread.number, Channel.REVIEW)):
        comments += reviews + (copy.remote.comments(thread.number, Channel.INLINE) or [])
    cursor = copy.cursor
    with copy.saving() as connection:
        cursor.set_aside.pop(thread.number, None)
        cursor.read_singly[thread.number] = thread.updated_at
        cursor.transferred_in = [n for n in cursor.transferred_in if n != thread.number]
        store.save(connection, copy.name, comments)
        store.mark_reviews_read(connection, copy.name, [thread.number])
        store.mark_changed(connection, copy.name, [thread.number])


def _read_reviews_of(copy: ThreadsCopy, pull: Thread) -> None:
    reviews = copy.remote.comments(pull.number, Channel.REVIEW) or []
    with copy.engine.begin() as connection:
        store.save(connection, copy.name, reviews)
        store.mark_reviews_read(connection, copy.name, [pull.number])


def _confirm(copy: ThreadsCopy, thread: Thread) -> None:
    if found := copy.remote.thread(thread.number):
        copy.save([found])
        return
    with copy.engine.begin() as connection:
        store.forget_thread(connection, copy.name, thread.number)


def _incomplete(copy: ThreadsCopy, threads: Sequence[Thread]) -> list[Thread]:
    is_whole = copy.cursor.has_all_comments
    return [thread for thread in threads if not is_whole(thread.number, thread.updated_at)]


def _newest_first(threads: Sequence[Thread]) -> list[Thread]:
    return sorted(threads, key=lambda thread: thread.number, reverse=True)
