"""A method's life, from its paper to its removal, as one list."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from pydantic import Field

from uptake.domain.arxiv_ids import abstract_url
from uptake.domain.frameworks import commit_url
from uptake.domain.vocabulary import Change, Outcome
from uptake.queries.base import Record
from uptake.queries.framework.targets import releases
from uptake.queries.implementation.support import Support
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot

# In the order that they take within one day.
MilestoneKind = Literal[
    "paper", "request", "pull_request", "outcome", "landing", "move", "fix", "release", "removal"
]
_CHANGES: dict[Change, tuple[MilestoneKind, str]] = {
    Change.LANDED: ("landing", "Landed"),
    Change.MOVED: ("move", "Moved"),
    Change.REMOVED: ("removal", "Removed"),
    Change.RETURNED: ("landing", "Returned"),
}


class Milestone(Record):
    date: dt.date
    kind: MilestoneKind
    text: str
    url: str | None = Field(description="The evidence.")
    framework: str | None = None
    framework_title: str | None = None


def timeline(
    snapshot: Snapshot, method: MethodSummary, supports: Sequence[Support]
) -> list[Milestone]:
    """Oldest first. `supports` are those of default branches, which hold every fix."""
    events = [
        Milestone(
            date=date,
            kind=kind,
            text=text,
            url=url,
            framework=support.framework,
            framework_title=support.title,
        )
        for support in supports
        if support.proposals or support.history
        for date, kind, text, url in (*_asked(support), *_built(snapshot, support))
    ]
    if method.published:
        url = abstract_url(method.arxiv_id) if method.arxiv_id else method.url
        text = f"Published as arXiv {method.arxiv_id}" if method.arxiv_id else "Published"
        events.append(Milestone(date=method.published, kind="paper", text=text, url=url))
    return sorted(events, key=lambda event: (event.date, get_args(MilestoneKind).index(event.kind)))


def _asked(support: Support) -> Iterator[tuple[dt.date, MilestoneKind, str, str]]:
    landed_by = {commit.pull_request_url for commit in support.history}
    for proposal in reversed(support.proposals):
        label = proposal.label(support.framework)
        kind: MilestoneKind = "pull_request" if proposal.is_pull else "request"
        dated_by_git = " (its first commit)" if proposal.state == "unknown" else ""
        yield proposal.opened, kind, f"{label}{dated_by_git} {proposal.title}".strip(), proposal.url
        is_the_landing = proposal.outcome == Outcome.MERGED and proposal.url in landed_by
        if proposal.decided and not is_the_landing:
            url = proposal.deciding_url or proposal.url
            yield proposal.decided, "outcome", f"{label} {proposal.decision}", url


def _built(
    snapshot: Snapshot, support: Support
) -> Iterator[tuple[dt.date, MilestoneKind, str, str]]:
    for event in support.history:
        kind, text = _CHANGES[event.change]
        text += " on or before this day" if event.date_is_upper_bound else ""
        text += f" by #{event.pull_request}" if event.pull_request else ""
        yield event.date, kind, text, event.url
    for release in releases(snapshot, support.framework):
        if release.tag == support.first_release:
            url = commit_url(support.framework, release.commit)
            yield release.date, "release", f"First released in {release.tag}", url
    for fix in support.fixes:
        yield fix.date, "fix", fix.title, fix.url
