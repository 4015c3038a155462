"""Fixes since a method landed, and the lowest release that needs none of them."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import asdict, replace

from pydantic import Field

from uptake.domain.fixes import FixCommit
from uptake.domain.frameworks import commit_url
from uptake.queries.base import Record, pull_request_url


class Fix(Record):
    """A later commit to the method's own code. Detected, not reviewed."""

    commit: str
    url: str
    date: dt.date
    title: str
    path: str
    pull_request: int | None
    pull_request_url: str | None
    first_release: str | None
    missing_from: list[str] = Field(description="The releases that have the bug.")

    @classmethod
    def of(cls, fix: FixCommit) -> "Fix":
        return cls(
            # The starter findings hold no commit messages.
            **asdict(replace(fix, title=fix.title or f"A fix in {fix.path}")),
            url=commit_url(fix.repository, fix.commit),
            pull_request_url=pull_request_url(fix.repository, fix.pull_request),
        )


def lowest_release_with(fixes: Sequence[FixCommit], usable: Sequence[str]) -> str | None:
    """The first of the `usable` releases from which on none lacks one of `fixes`.

    A bug that was fixed before any release is missing from none, so it raises nothing.
    """
    lacking = {tag for fix in fixes for tag in fix.missing_from}
    lowest = None
    for tag in reversed(usable):
        if tag in lacking:
            break
        lowest = tag
    return lowest
