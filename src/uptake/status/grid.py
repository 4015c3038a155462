"""The version grid: a method across a framework's releases."""

from collections.abc import Sequence
from itertools import groupby

from pydantic import Field

from uptake.domain.records import Record
from uptake.domain.vocabulary import Status
from uptake.status.case import Case
from uptake.status.verdict import decide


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


def version_spans(case: Case) -> list[VersionSpan]:
    """Oldest first; empty where no release was found to hold anything of the method."""
    lacking = {tag for fix in case.found.fixes for tag in fix.affected}

    def traits(tag: str) -> dict[str, object]:
        state = case.found.states.get(tag)
        status = decide(case, tag).status
        usable = status is Status.AVAILABLE
        return {
            "status": status,
            "setting": state.settings[0].text if state and usable and state.settings else None,
            "ignored_keys": state.ignored_keys if state else (),
            "lacks_fixes": usable and tag in lacking,
        }

    spans = []
    for shared, group in groupby(case.coverage.releases if case.found.states else (), traits):
        tags = list(group)
        extent = {"first": tags[0], "last": tags[-1], "releases": len(tags)}
        spans.append(VersionSpan.model_validate(shared | extent | {"covers_release": False}))
    return spans


def marked_at(spans: Sequence[VersionSpan], tags: Sequence[str], asked: str) -> list[VersionSpan]:
    """The same grid, for one of its releases."""
    place = tags.index(asked)
    return [
        span.model_copy(update={"covers_release": True})
        if tags.index(span.first) <= place <= tags.index(span.last)
        else span
        for span in spans
    ]
