"""Fetch a repository's threads."""

import datetime as dt
from contextlib import closing
from dataclasses import asdict

from sqlalchemy import Connection

from uptake.domain.errors import SourceError
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.pacing import SharedPause
from uptake.sources.github.client import GitHubClient
from uptake.sources.github.listings import Listing, ListingPosition, RemoteRepository
from uptake.store.facts import threads as store
from uptake.store.operating import source_states
from uptake.threads.judge import may_be_a_proposal

SOURCE = "threads"
# No list shows a deletion, so everything is listed again this often.
RELIST_EVERY = dt.timedelta(days=30)


def sync_threads(instance: Instance, repository: str) -> None:
    """Fetch what is new, saving each page. If it stops early, the error says how far it got."""
    sync = _Sync(instance, repository)
    try:
        with closing(_connect(instance)) as client:
            sync.run(client)
    except SourceError as error:
        message = f"{error} {sync.how_far()}"
        with instance.engine.begin() as connection:
            source_states.record_failure(connection, SOURCE, message, repository)
        raise SourceError(message) from None
    with instance.engine.begin() as connection:
        source_states.record_success(connection, SOURCE, repository)


def _connect(instance: Instance) -> GitHubClient:
    url, secret = instance.settings.github_url, instance.settings.github_token
    token = secret.get_secret_value().strip() if secret else None
    # A token has a quota of its own.
    pause = SharedPause(instance.engine, "GitHub with a token" if token else "GitHub", url)
    return GitHubClient(url, token, instance.progress, pause=pause)


class _Sync:
    """One repository's sync. Each change to its cursor is saved with the records behind it."""

    def __init__(self, instance: Instance, repository: str) -> None:
        self._engine = instance.engine
        self._progress = instance.progress
        self._repository = repository
        self._reading: str | None = None
        with self._engine.connect() as connection:
            self._cursor = source_states.load_cursor(connection, SOURCE, repository)

    def run(self, client: GitHubClient) -> None:
        remote = RemoteRepository(client, self._repository, self._progress)
        if self._cursor.get("id") != remote.id:
            # The first sync, or the name has passed to another repository.
            self._cursor = {"id": remote.id, "listed_at": _now()}
            with self._engine.begin() as connection:
                store.forget(connection, self._repository, unlisted_since=None)
                self._save_cursor(connection)
        self._walk(remote, "poll")
        self._read_reviews(remote)
        self._mark_complete()
        due = dt.datetime.fromisoformat(self._cursor["listed_at"]) + RELIST_EVERY
        if client.has_token and due < dt.datetime.now(dt.UTC):
            self._relist(remote)

    def how_far(self) -> str:
        with self._engine.connect() as connection:
            threads = store.count_threads(connection, self._repository)
            comments = store.count_comments(connection, self._repository)
        saved = f"{self._repository} has {threads:,} threads and {comments:,} comments saved"
        stopped = f"; it stopped {self._reading}" if self._reading else ""
        return f"{saved}{stopped}. The next sync goes on from there."

    def _walk(self, remote: RemoteRepository, purpose: str) -> None:
        positions = self._cursor.setdefault(purpose, {})
        for listing in Listing:
            what = listing.name.lower().replace("_", " ")
            position, done = ListingPosition(**positions.get(listing.value, {})), 0
            self._reading = _place(what, position)
            for page in remote.walk(listing, position):
                positions[listing.value] = asdict(page.following)
                with self._engine.begin() as connection:
                    store.save(connection, self._repository, page.records)
                    self._save_cursor(connection)
                self._reading = _place(what, page.following)
                done += len(page.records)
                self._progress.update(f"{self._repository}: {what}", done)

    def _read_reviews(self, remote: RemoteRepository) -> None:
        """Reviews cost a request each, so read them only where they can change an outcome."""
        with self._engine.connect() as connection:
            pulls = store.pulls_with_unread_reviews(connection, self._repository)
        wanted = [pull.number for pull in pulls if may_be_a_proposal(pull)]
        with self._engine.begin() as connection:
            passed_over = {pull.number for pull in pulls}.difference(wanted)
            store.mark_reviews_read(connection, self._repository, passed_over)
        for done, number in enumerate(wanted):
            self._reading = f"with the reviews of {len(wanted) - done:,} pull requests to read"
            reviews = remote.reviews(number)
            with self._engine.begin() as connection:
                store.save(connection, self._repository, reviews)
                store.mark_reviews_read(connection, self._repository, [number])
            self._progress.update(f"{self._repository}: reviews", done + 1, len(wanted))

    def _mark_complete(self) -> None:
        with self._engine.begin() as connection:
            newest = store.newest_update(connection, self._repository)
            if newest and self._cursor.get("complete_through") != newest.isoformat():
                self._cursor["complete_through"] = newest.isoformat()
                self._save_cursor(connection)
                store.mark_changed(connection, self._repository, numbers=())

    def _relist(self, remote: RemoteRepository) -> None:
        began = dt.datetime.fromisoformat(self._cursor.setdefault("relist_began", _now()))
        self._walk(remote, "relist")
        with self._engine.begin() as connection:
            listed = store.count_threads(connection, self._repository, listed_since=began)
            # A list that has lost half of its threads is more likely broken than true.
            if 2 * listed >= store.count_threads(connection, self._repository):
                store.forget(connection, self._repository, unlisted_since=began)
            del self._cursor["relist"], self._cursor["relist_began"]
            self._cursor["listed_at"] = _now()
            self._save_cursor(connection)

    def _save_cursor(self, connection: Connection) -> None:
        source_states.save_cursor(connection, SOURCE, self._cursor, self._repository)


def _place(what: str, position: ListingPosition) -> str:
    return f"at the {what} of {position.since[:10]}" if position.since else f"before the {what}"


def _now() -> str:
    return dt.datetime.now(dt.UTC).isoformat()
