"""A framework's advisories by release, and those that await a reader."""

from collections import defaultdict

from pydantic import Field

from uptake.advisories.listing import catalog_lines
from uptake.advisories.standing import NOT_LOOKED, looked_at
from uptake.domain.objective import AnswerBasis
from uptake.queries.advisory.listing import ListedAdvisory, is_affected, listed
from uptake.queries.advisory.rows import advisories_of, coverage_of
from uptake.queries.base import Record
from uptake.queries.framework.targets import Target, releases
from uptake.queries.snapshot import Snapshot


class ReleaseAdvisories(Record):
    release: str | None = Field(description="Null for those that are in no release yet.")
    advisories: list[ListedAdvisory]


class FrameworkAdvisories(Record):
    looked_at: str = Field(description="Which commits were read, in a sentence.")
    known_issues: list[ListedAdvisory] = Field(description="Of the release that was asked for.")
    by_release: list[ReleaseAdvisories] = Field(description="By first release, the highest first.")


class UnreadAdvisory(ListedAdvisory):
    catalog_lines: str = Field(description="TOML that would confirm it.")
    harmless_lines: str = Field(description="TOML that would dismiss it.")


def framework_advisories(snapshot: Snapshot, target: Target) -> FrameworkAdvisories:
    name = target.framework.name
    found, coverage = advisories_of(snapshot, name), coverage_of(snapshot, name)
    by_release = defaultdict(list)
    for advisory in found:
        by_release[advisory.first_release].append(listed(snapshot, advisory))
    tags = [None, *(release.tag for release in reversed(releases(snapshot, name)))]
    return FrameworkAdvisories(
        looked_at=looked_at(coverage) if coverage or found else f"{NOT_LOOKED}.",
        known_issues=[
            listed(snapshot, advisory)
            for advisory in found
            if advisory.is_issue and is_affected(advisory, target)
        ],
        by_release=[
            ReleaseAdvisories(release=tag, advisories=by_release[tag])
            for tag in tags
            if tag in by_release
        ],
    )


def unread_advisories(snapshot: Snapshot, framework: str) -> list[UnreadAdvisory]:
    """The newest first. Those from before the catalog's reading began are not asked about."""
    coverage = coverage_of(snapshot, framework)
    since = coverage.read_since if coverage else None
    return [
        UnreadAdvisory(
            **vars(listed(snapshot, advisory)),
            catalog_lines=catalog_lines(advisory, is_harmless=False),
            harmless_lines=catalog_lines(advisory, is_harmless=True),
        )
        for advisory in advisories_of(snapshot, framework)
        if advisory.basis is AnswerBasis.DETECTED and not (since and advisory.date < since)
    ]
