"""The advisories that fixed a method's own code, as the released `fixes` fields have them."""

import datetime as dt
from collections.abc import Collection

from pydantic import Field

from uptake.advisories.wording import sentence
from uptake.domain.advisories import Advisory
from uptake.domain.frameworks import commit_url
from uptake.queries.base import Record, pull_request_url


class Fix(Record):
    """A later commit to the method's own code."""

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
    def of(cls, fix: Advisory, with_method: Collection[str]) -> "Fix":
        """`with_method` are the releases that have the method."""
        return cls(
            commit=fix.commit,
            url=commit_url(fix.repository, fix.commit),
            date=fix.date,
            title=sentence(fix),
            path=fix.path,
            pull_request=fix.pull_request,
            pull_request_url=pull_request_url(fix.repository, fix.pull_request),
            first_release=fix.first_release,
            missing_from=[tag for tag in fix.affected if tag in with_method],
        )
