"""The version grid: a method across a framework's releases."""

from collections.abc import Container, Sequence
from itertools import groupby
from typing import Any

from pydantic import Field

from uptake.domain.vocabulary import Status
from uptake.queries.base import Record
from uptake.queries.framework.targets import Release
from uptake.queries.implementation.status import Found


class VersionSpan(Record):
    """Consecutive releases that agree on all that is given here."""

    first: str
    last: str
    releases: int
    status: Status
    setting: str | None = Field(description="The line that selects the method.")
    ignored_keys: list[str]
    lacks_fixes: bool
    covers_release: bool = Field(description="Whether the release asked for is among them.")


def version_spans(
    releases: Sequence[Release],
    found: Found,
    asked: Release | None,
    in_doubt: Container[str | None] = (),
) -> list[VersionSpan]:
    """Oldest first; empty where no release was found to hold anything of the method.

    The releases `in_doubt` were not read whole.
    """
    if not found.states:
        return []
    lacking = {tag for fix in found.fixes for tag in fix.missing_from}

    def traits(release: Release) -> dict[str, Any]:
        state = found.states.get(release.tag)
        usable = state is not None and state.status == Status.AVAILABLE
        status = state.status if state else Status.ABSENT
        return {
            "status": Status.UNKNOWN if release.tag in in_doubt and not usable else status,
            "setting": state.settings[0]["text"] if state and usable and state.settings else None,
            "ignored_keys": state.ignored_keys if state else [],
            "lacks_fixes": usable and release.tag in lacking,
        }

    spans = []
    for shared, group in groupby(releases, traits):
        tags = [release.tag for release in group]
        shared = shared | {"covers_release": asked is not None and asked.tag in tags}
        spans.append(VersionSpan(first=tags[0], last=tags[-1], releases=len(tags), **shared))
    return spans
