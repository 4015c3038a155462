"""Fetch the threads of several repositories, spending one quota on what is needed first."""

import datetime as dt
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

from sqlalchemy import Connection

from uptake.domain.errors import SourceError
from uptake.domain.frameworks import Framework
from uptake.domain.thread_cursor import ReadingStep
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure
from uptake.pipeline.operating.pacing import SharedPause
from uptake.pipeline.threads import lists, singles
from uptake.pipeline.threads.copy import SOURCE, ThreadsCopy, load_thread_cursor
from uptake.sources.github.client import GitHubClient
from uptake.sources.github.listings import Listing
from uptake.sources.pauses import Paused
from uptake.store.facts import threads as store
from uptake.store.operating import source_states

_STEPS: dict[ReadingStep, Callable[[ThreadsCopy], Iterator[None]]] = {
    ReadingStep.LOOK_UP: lists.look_up,
    ReadingStep.OPEN_THREADS: lists.read_open_threads,
    ReadingStep.OPEN_PROPOSALS: singles.read_open_proposals,
    ReadingStep.THREADS: lists.read_threads,
    ReadingStep.GONE_THREADS: singles.drop_gone_threads,
    ReadingStep.COMMENTS: partial(lists.read_comments, Listing.COMMENTS),
    ReadingStep.REVIEW_COMMENTS: partial(lists.read_comments, Listing.REVIEW_COMMENTS),
    ReadingStep.SINGLE_THREADS: singles.read_single_threads,
    ReadingStep.REVIEWS: singles.read_reviews,
}
# A first reading takes these steps in all repositories before it goes on in any.
_ACROSS_REPOSITORIES = (ReadingStep.OPEN_THREADS, ReadingStep.OPEN_PROPOSALS, ReadingStep.THREADS)
_LONG_AGO = dt.datetime.min.replace(tzinfo=dt.UTC)
_STILL_FRESH = dt.timedelta(hours=6)


def sync_threads(instance: Instance, repositories: Sequence[str]) -> list[SyncFailure]:
    """Saves each page. A rate limit ends the sync, and the next one goes on from there."""
    url, token = instance.settings.github_url, _token(instance)
    with closing(
        GitHubClient(url, token, instance.progress, pause=github_pause(instance))
    ) as client:
        return _Sync([ThreadsCopy(instance, client, name) for name in repositories]).run()


def github_pause(instance: Instance) -> SharedPause:
    # A token has a quota of its own.
    service = "GitHub with a token" if _token(instance) else "GitHub"
    return SharedPause(instance.engine, service, instance.settings.github_url)


def waiting_frameworks(connection: Connection, frameworks: Iterable[Framework]) -> list[str]:
    """Those whose last sync a rate limit cut short."""
    return [
        framework.name
        for framework in frameworks
        if any(load_thread_cursor(connection, name).is_waiting for name in framework.repositories)
    ]


def _token(instance: Instance) -> str | None:
    secret = instance.settings.github_token
    return secret.get_secret_value().strip() if secret else None


class _Sync:
    """It owes each repository the end of one round. Whatever it reads after that is a bonus."""

    def __init__(self, copies: Sequence[ThreadsCopy]) -> None:
        self._began = dt.datetime.now(dt.UTC)
        self._copies = sorted(copies, key=_read_at)
        self._failures: dict[ThreadsCopy, SyncFailure] = {}
        # Else a round of polls that is larger than an hour's quota would never end.
        resumes = any(copy.cursor.is_waiting for copy in copies)
        self._owed = [copy for copy in self._copies if not (resumes and self._is_fresh(copy))]

    def run(self) -> list[SyncFailure]:
        for copy in self._owed:
            _set_waiting(copy, False)
        new = [copy for copy in self._owed if not copy.cursor.has_finished_once]
        try:
            for step in _ACROSS_REPOSITORIES:
                self._in_turns(new, partial(_advance, through=step))
            for copy in sorted(self._owed, key=lambda copy: copy not in new):
                self._in_turns([copy], self._finish_round)
            for copy in self._copies:
                if _read_at(copy) < self._began:
                    self._in_turns([copy], self._finish_round)
                self._in_turns([copy], lists.relist)
        except Paused as limit:
            if waiting := [copy for copy in self._owed if copy not in self._failures]:
                for copy in waiting:
                    _set_waiting(copy, True)
                wait = SyncFailure(f"{limit} {self._how_far()}", is_wait=True)
                return [*self._failures.values(), wait]
        return list(self._failures.values())

    def _is_fresh(self, copy: ThreadsCopy) -> bool:
        is_done = copy.cursor.has_finished_once and not copy.cursor.is_waiting
        return is_done and _read_at(copy) > self._began - _STILL_FRESH

    def _in_turns(
        self, copies: Sequence[ThreadsCopy], work: Callable[[ThreadsCopy], Iterator[None]]
    ) -> None:
        """A page for each in turn. One that fails drops out, and the others go on."""
        turns = deque((copy, work(copy)) for copy in copies if copy not in self._failures)
        while turns:
            copy, pages = turns.popleft()
            try:
                next(pages)
                turns.append((copy, pages))
            except StopIteration:
                pass
            except Paused:
                raise
            except SourceError as error:
                self._fail(copy, error)

    def _finish_round(self, copy: ThreadsCopy) -> Iterator[None]:
        yield from _advance(copy, through=ReadingStep.REVIEWS)
        cursor = copy.cursor
        with copy.saving() as connection:
            newest = store.newest_update(connection, copy.name)
            if cursor.has_comment_list and newest != cursor.complete_through:
                cursor.complete_through, cursor.read_singly = newest, {}
                store.mark_changed(connection, copy.name, numbers=())
            cursor.done, cursor.has_finished_once = [], True
            source_states.record_success(connection, SOURCE, copy.name, cursor.threads_read_at)
        self._owed = [other for other in self._owed if other is not copy]

    def _fail(self, copy: ThreadsCopy, error: SourceError) -> None:
        with copy.saving() as connection:
            # The round begins again, or a step that keeps failing would stop the polls before it.
            copy.cursor.done = []
            message = f"{error} {copy.name} has {_saved(connection, [copy])}."
            source_states.record_failure(connection, SOURCE, message, copy.name)
        self._failures[copy] = SyncFailure(message, copy.name)

    def _how_far(self) -> str:
        cursors = [copy.cursor for copy in self._copies]
        with self._copies[0].engine.connect() as connection:
            saved = _saved(connection, self._copies)
        return (
            f"Repositories with all open threads read: "
            f"{sum(bool(cursor.open_listed_at) for cursor in cursors)} of {len(cursors)}; "
            f"with everything: {sum(cursor.has_finished_once for cursor in cursors)}. "
            f"There are {saved}. The next sync goes on from there."
        )


def _advance(copy: ThreadsCopy, through: ReadingStep) -> Iterator[None]:
    for step, take in _STEPS.items():
        if step not in copy.cursor.done:
            yield from take(copy)
            copy.cursor.done.append(step)
            copy.save()
        if step is through:
            return


def _set_waiting(copy: ThreadsCopy, is_waiting: bool) -> None:
    if copy.cursor.is_waiting != is_waiting:
        copy.cursor.is_waiting = is_waiting
        copy.save()


def _read_at(copy: ThreadsCopy) -> dt.datetime:
    return copy.cursor.threads_read_at or _LONG_AGO


def _saved(connection: Connection, copies: Sequence[ThreadsCopy]) -> str:
    threads = sum(store.count_threads(connection, copy.name) for copy in copies)
    comments = sum(store.count_comments(connection, copy.name) for copy in copies)
    return f"{threads:,} threads and {comments:,} comments saved"
