"""All that bears on the status of one method in one framework."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from uptake.domain.advisories import Advisory
from uptake.domain.findings import Implementation, ReleaseState, ReviewItem
from uptake.domain.vocabulary import Status
from uptake.proposals.records import Proposal
from uptake.status.reasons import ReasonCode


@dataclass(slots=True)
class CodeFindings:
    """What was found of one method in one framework's code. `states` is keyed by release."""

    implementation: Implementation | None = None
    states: dict[str, ReleaseState] = field(default_factory=dict)
    fixes: list[Advisory] = field(default_factory=list)

    def at(self, release: str | None) -> Implementation | ReleaseState | None:
        return self.states.get(release) if release else self.implementation


@dataclass(frozen=True, slots=True)
class CodeCoverage:
    """How far a framework's code was read. `releases` has their dates, oldest version first.

    `missing` has a Python file that git lacks: by tag, and under None for the default branch.
    `skipped` is one of the default branch that is past a limit. `profiled` has the trees in which
    a profile holds, by tag or "", and whether all its rules do.
    """

    framework: str
    as_of: dt.date | None
    releases: Mapping[str, dt.date] = field(default_factory=dict)
    missing: Mapping[str | None, str] = field(default_factory=dict)
    skipped: str | None = None
    profiled: Mapping[str, bool] = field(default_factory=dict)
    has_python: bool = True


@dataclass(frozen=True)
class Case:
    """`correction` is its reason. `not_sought` says why finding no code would prove nothing."""

    found: CodeFindings
    coverage: CodeCoverage
    published: dt.date | None = None
    correction: str | None = None
    not_sought: ReasonCode | None = None
    under_review: ReviewItem | None = None
    proposals: Sequence[Proposal] = ()
    often_unnamed: bool = False
    # The parts of a recipe that the tree in question lacks.
    lacks: Sequence[str] = ()

    @cached_property
    def usable_releases(self) -> list[str]:
        """Oldest first."""
        states = self.found.states
        return [
            tag
            for tag in self.coverage.releases
            if tag in states and states[tag].status is Status.AVAILABLE
        ]
