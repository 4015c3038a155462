"""What is known to be wrong with one method in one framework's release."""

from collections.abc import Collection, Sequence

from pydantic import Field

from uptake.advisories.bearing import affects, is_shared_with
from uptake.advisories.standing import IssueCounts, brief_line, lowest_release_without, status_line
from uptake.queries.advisory.listing import ListedAdvisory, listed
from uptake.queries.advisory.rows import coverage_of, issues_of
from uptake.queries.base import Record
from uptake.queries.framework.targets import Target
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot


class IssueStatus(Record):
    """Of the release that was asked for or, with none, of the latest that has the method."""

    line: str = Field(description="All of this in one line, with what was looked at.")
    brief: str = Field(description="Only the counts, for a table of frameworks.")
    release: str | None
    looked: bool = Field(description="If false, empty lists prove nothing.")
    own: list[ListedAdvisory] = Field(description="Known issues in the method's own code.")
    shared: list[ListedAdvisory] = Field(description="Those in shared code that it may run.")
    lowest_release: str | None = Field(description="From it on, none has a known issue.")


def issue_status(
    snapshot: Snapshot,
    method: MethodSummary,
    target: Target,
    usable: Sequence[str],
    programs: Collection[str],
    open_reports: int | None,
) -> IssueStatus:
    """`usable` are the releases that have the method, and `programs` what it is run with."""
    name, copy = target.framework.name, target.copy
    tag = target.tag or (usable[-1] if usable and not copy else None)
    issues = [
        issue
        for issue in reversed(issues_of(snapshot, name))
        if method.slug in issue.methods or is_shared_with(issue, method.subject, programs)
    ]
    present = [issue for issue in issues if affects(issue, tag, copy.commits if copy else ())]
    own = [listed(snapshot, issue) for issue in present if method.slug in issue.methods]
    shared = [listed(snapshot, issue) for issue in present if method.slug not in issue.methods]
    released = (issue for issue in issues if issue.is_released and issue.kind == "fix")
    nearest = lowest_release_without(released, usable)
    counts = IssueCounts(
        copy.label if copy else tag or "The default branch",
        len(own),
        len(shared),
        open_reports,
        lowest_release_without(issues, usable),
        lowest_release_without((issue for issue in issues if method.slug in issue.methods), usable),
        nearest,
        sum(nearest in issue.affected for issue in issues),
    )
    coverage = coverage_of(snapshot, name)
    return IssueStatus(
        line=status_line(counts, coverage),
        brief=brief_line(counts, coverage),
        release=tag,
        looked=coverage is not None,
        own=own,
        shared=shared,
        lowest_release=counts.lowest_release,
    )
