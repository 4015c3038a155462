"""Ask for one repository's threads and comments."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from uptake.domain.progress import SILENT, Progress
from uptake.domain.threads import Channel, Comment, Thread
from uptake.sources.github.client import GitHubClient, RefusedError, Reply
from uptake.sources.github.listings import (
    OVERLAP,
    Listing,
    ListingPage,
    ListingPosition,
    next_page,
    next_poll,
)
from uptake.sources.github.paging import Pager
from uptake.sources.github.records import (
    as_comment,
    as_items,
    as_thread,
    expecting_githubs_shape,
    usable_records,
)

GONE = frozenset({404, 410})
_DEAD_LINK = frozenset({404, 422})
_OF_ONE_THREAD = {
    Channel.CONVERSATION: "issues/{}/comments",
    Channel.INLINE: "pulls/{}/comments",
    Channel.REVIEW: "pulls/{}/reviews",
}


class RemoteRepository:
    """Records carry the name that we track it by, whatever its `present_name`."""

    def __init__(
        self,
        client: GitHubClient,
        name: str,
        present_name: str | None = None,
        progress: Progress = SILENT,
    ) -> None:
        self._client, self._name, self._progress = client, name, progress
        self.present_name = present_name or name

    def look_up(self) -> int:
        """Follows a renaming, and returns the id of the repository that has our name today."""
        with expecting_githubs_shape():
            found = self._client.get(f"/repos/{self._name}").content
            self.present_name = str(found["full_name"])
            return int(found["id"])

    def open_threads(self, link: str | None) -> Iterator[ListingPage]:
        """The newest first, by creation, which no edit reorders. A dead link ends the list."""
        query = {"state": "open", "sort": "created", "direction": "desc"}
        try:
            for reply in self._pager("issues", link).follow(query, link):
                link = reply.next_url
                records = self._records(Listing.THREADS, reply)
                yield ListingPage(records, ListingPosition(next_url=link))
        except RefusedError as error:
            if not (link and error.status in _DEAD_LINK):
                raise

    def walk(self, listing: Listing, position: ListingPosition) -> Iterator[ListingPage]:
        """Each page from `position` to the end of the list."""
        pager, links_in_a_row = self._pager(listing.value, position.next_url), 0
        seen: set[Thread | Comment] = set()
        while True:
            reply = _fetch(pager, listing, position)
            if reply.is_unchanged:
                return
            records = self._records(listing, reply)
            seen.update(records)
            if seen:
                newest = max(record.updated_at for record in seen)
                seen = {record for record in seen if record.updated_at >= newest - OVERLAP}
            if not reply.next_url:
                yield ListingPage(records, next_poll(position, reply, seen, pager.size))
                return
            position = next_page(position, reply, records, links_in_a_row)
            links_in_a_row = links_in_a_row + 1 if position.next_url else 0
            yield ListingPage(records, position)

    def thread(self, number: int) -> Thread | None:
        """None where it was deleted, or transferred to another repository."""
        try:
            found = self._client.get(f"/repos/{self.present_name}/issues/{number}").content
        except RefusedError as error:
            if error.status in GONE:
                return None
            raise
        with expecting_githubs_shape():
            thread = as_thread(self._name, found)
            home = found.get("repository_url") or f"/{self.present_name}"
            is_here = home.lower().endswith(f"/{self.present_name.lower()}")
        return thread if is_here and thread.number == number else None

    def comments(self, number: int, channel: Channel) -> list[Comment] | None:
        """Those of one thread, less any review not yet submitted. None where it is gone."""
        parent = dict.fromkeys(("issue_url", "pull_request_url"), str(number))
        read = partial(as_comment, self._name, channel)
        found: list[Comment] = []
        try:
            for reply in self._pager(_OF_ONE_THREAD[channel].format(number)).follow({}):
                items = [item | parent for item in as_items(reply.content)]
                if channel is Channel.REVIEW:
                    items = [item for item in items if item.get("submitted_at")]
                found += usable_records(items, read, self._progress)
        except RefusedError as error:
            if error.status in GONE:
                return None
            raise
        return found

    def _pager(self, route: str, link: str | None = None) -> Pager:
        return Pager(self._client, f"/repos/{self.present_name}/{route}", link)

    def _records(self, listing: Listing, reply: Reply) -> list[Thread | Comment]:
        def read(item: dict[str, Any]) -> Thread | Comment:
            if listing.channel:
                return as_comment(self._name, listing.channel, item)
            return as_thread(self._name, item)

        return usable_records(as_items(reply.content), read, self._progress)


def _fetch(pager: Pager, listing: Listing, position: ListingPosition) -> Reply:
    query = {"sort": "updated", "direction": "asc"}
    if listing is Listing.THREADS:
        query["state"] = "all"
    if position.since:
        query["since"] = position.since
    try:
        return pager.fetch(query, position.next_url, position.etag)
    except RefusedError as error:
        if not (position.next_url and error.status in _DEAD_LINK):
            raise
        return pager.fetch(query, None)
