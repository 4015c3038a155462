"""Cursor paging. A cursor holds the last sort key, so rows that come and go shift nothing."""

from base64 import b64decode, urlsafe_b64encode
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from uptake.domain.errors import InputError
from uptake.queries.base import Record

T = TypeVar("T")
DEFAULT_LIMIT = 100
MAX_LIMIT = 500


class PageRequest(BaseModel):
    """The base of a list's filters."""

    cursor: str | None = Field(None, description="The `next_cursor` of the page before.")
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=MAX_LIMIT, description="Items on a page.")


class Page(Record, Generic[T]):
    items: list[T]
    next_cursor: str | None = Field(description="Pass it as `cursor`. Null on the last page.")


def key_after(cursor: str | None) -> str:
    """The sort key that the page starts after; empty for the first page."""
    try:
        key = b64decode(f"{cursor or ''}{'=' * (-len(cursor or '') % 4)}", b"-_", validate=True)
        if key.decode().isprintable():
            return key.decode()
    except ValueError:
        pass
    raise InputError("That cursor is not one of ours. Pass `next_cursor` as it was given.")


def cut(following: list[T], key: Callable[[T], str], limit: int) -> tuple[list[T], str | None]:
    """One page of the sorted items that follow a cursor, and the next cursor."""
    if len(following) <= limit:
        return following, None
    last = _printable(key(following[limit - 1]))
    return following[:limit], urlsafe_b64encode(last.encode()).decode().rstrip("=")


def sort_and_cut(
    items: Iterable[T], key: Callable[[T], str], cursor: str | None, limit: int
) -> tuple[list[T], str | None]:
    def printable_key(item: T) -> str:
        return _printable(key(item))

    ordered = sorted(items, key=printable_key)
    return cut(ordered[bisect_right(ordered, key_after(cursor), key=printable_key) :], key, limit)


def _printable(key: str) -> str:
    return key if key.isprintable() else ascii(key)
