"""Our copy of one repository's threads. Its cursor is saved with the records behind it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from sqlalchemy import Connection

from uptake.domain.thread_cursor import ThreadCursor
from uptake.domain.threads import Comment, Thread
from uptake.pipeline.instance import Instance
from uptake.sources.github.client import GitHubClient
from uptake.sources.github.listings import Listing, ListingPosition
from uptake.sources.github.repository import RemoteRepository
from uptake.store.facts import threads as store
from uptake.store.operating import source_states

SOURCE = "threads"


def load_thread_cursor(connection: Connection, repository: str) -> ThreadCursor:
    return ThreadCursor.model_validate(source_states.load_cursor(connection, SOURCE, repository))


class ThreadsCopy:
    def __init__(self, instance: Instance, client: GitHubClient, name: str) -> None:
        self.engine, self.progress, self.name = instance.engine, instance.progress, name
        self.has_token = client.has_token
        with self.engine.connect() as connection:
            self.cursor = load_thread_cursor(connection, name)
        self.remote = RemoteRepository(client, name, self.cursor.present_name, self.progress)

    @contextmanager
    def saving(self) -> Iterator[Connection]:
        """A transaction that ends by saving the cursor."""
        with self.engine.begin() as connection:
            yield connection
            cursor = self.cursor.model_dump(mode="json", exclude_defaults=True)
            source_states.save_cursor(connection, SOURCE, cursor, self.name)

    def save(self, records: Sequence[Thread | Comment] = ()) -> None:
        with self.saving() as connection:
            if records:
                self._note_transfers(connection, records)
                store.save(connection, self.name, records)
                # The next success may be a day away.
                source_states.clear_failure(connection, SOURCE, self.name)

    def walk(self, listing: Listing, positions: dict[str, dict[str, str | None]]) -> Iterator[None]:
        """Yields after each page, and moves its entry in `positions`."""
        what, done = listing.name.lower().replace("_", " "), 0
        for page in self.remote.walk(listing, ListingPosition(**positions.get(listing.value, {}))):
            positions[listing.value] = asdict(page.following)
            self.save(page.records)
            done += len(page.records)
            self.progress.update(f"{self.name}: {what}", done)
            yield

    def _note_transfers(self, connection: Connection, records: Sequence[Thread | Comment]) -> None:
        """A transferred issue keeps its dates, so its comments lie behind our place in the list."""
        if since := self.cursor.poll.get(Listing.COMMENTS.value, {}).get("since"):
            place = dt.datetime.fromisoformat(since)
            issues = [item for item in records if isinstance(item, Thread) and not item.is_pull]
            if older := {issue.number for issue in issues if issue.created_at < place}:
                new = older - store.stored_numbers(connection, self.name, older)
                self.cursor.transferred_in += sorted(new)
