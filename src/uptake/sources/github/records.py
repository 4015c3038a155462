"""GitHub's JSON as our records."""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from uptake.domain.errors import SourceError
from uptake.domain.progress import Progress
from uptake.domain.storable import storable
from uptake.domain.threads import Channel, Comment, Thread

T = TypeVar("T")


@contextmanager
def expecting_githubs_shape() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise SourceError("GitHub's reply lacks fields that its API documents.") from error


def as_items(content: Any) -> list[dict[str, Any]]:
    """`null` and `{}` are no empty list."""
    if not isinstance(content, list) or not all(isinstance(item, dict) for item in content):
        raise SourceError("GitHub's reply is not the list that its API documents.")
    return content


def usable_records(
    items: list[dict[str, Any]], read: Callable[[dict[str, Any]], T], progress: Progress
) -> list[T]:
    """One odd item must not block its list for good. Several and nothing else are a bad reply."""
    records, skipped = [], []
    for item in items:
        try:
            with expecting_githubs_shape():
                records.append(read(item))
        except SourceError:
            skipped.append(item.get("id"))
    if len(skipped) > 1 and not records:
        raise SourceError("GitHub's reply has no item with the fields that its API documents.")
    for item_id in skipped:
        progress.note(f"Skipped an unusable item from GitHub, with id {item_id!r:.40}.")
    return records


def as_thread(repository: str, item: dict[str, Any]) -> Thread:
    return Thread(
        repository=repository,
        number=int(item["number"]),
        is_pull=item.get("pull_request") is not None,
        title=_text(item["title"]),
        body=_text(item.get("body")),
        created_at=_time(item["created_at"]),
        updated_at=_time(item["updated_at"]),
        author=_login(item.get("user")),
        by_bot=_is_bot(item.get("user")),
        is_open=item["state"] == "open",
        state_reason=_text(item.get("state_reason")) or None,
        labels=tuple(_text(label["name"]) for label in item.get("labels") or ()),
        closed_at=_optional_time(item.get("closed_at")),
        closed_by=_login(item.get("closed_by")),
        merged_at=_optional_time((item.get("pull_request") or {}).get("merged_at")),
    )


def as_comment(repository: str, channel: Channel, item: dict[str, Any]) -> Comment:
    """A review has one time only. The thread's number appears only in a URL."""
    parent = item["issue_url" if channel == Channel.CONVERSATION else "pull_request_url"]
    created = item.get("created_at") or item["submitted_at"]
    return Comment(
        repository=repository,
        channel=channel,
        id=int(item["id"]),
        number=int(parent.rpartition("/")[2]),
        body=_text(item.get("body")),
        created_at=_time(created),
        updated_at=_time(item.get("updated_at") or created),
        author=_login(item.get("user")),
        by_bot=_is_bot(item.get("user")),
        association=_text(item.get("author_association")) or "NONE",
    )


def _text(value: str | None) -> str:
    return storable(value or "")


def _time(value: str) -> dt.datetime:
    return dt.datetime.fromisoformat(value).astimezone(dt.UTC)


def _optional_time(value: str | None) -> dt.datetime | None:
    return _time(value) if value else None


def _login(user: dict[str, Any] | None) -> str | None:
    login = _text((user or {}).get("login"))
    return None if login in {"", "ghost"} else login


def _is_bot(user: dict[str, Any] | None) -> bool:
    return (user or {}).get("type") == "Bot"
