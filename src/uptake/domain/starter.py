"""The starter findings: what an installation shows of a source that it has not synced yet."""

import datetime as dt
from dataclasses import dataclass, field

from uptake.domain.advisories import Advisory, AdvisoryCoverage
from uptake.domain.audit import ModelReport, ReviewedTraits
from uptake.domain.code import ReleaseTag
from uptake.domain.findings import (
    Findings,
    Implementation,
    Mention,
    ReleaseState,
    ReviewItem,
    SkippedFile,
    SlugRecord,
)
from uptake.domain.offers import TreeOffers
from uptake.domain.papers import PaperProfile
from uptake.domain.pulls import JudgedPull, PullCoverage
from uptake.domain.rules import ContributionRules
from uptake.domain.schema_packs import SchemaPack


@dataclass(frozen=True, slots=True)
class StarterPaper:
    """Its profile has no authors, and a title only if the paper is implemented or proposed."""

    profile: PaperProfile
    out_of_pool_reason: str | None = None
    component: str | None = None
    model_report: bool | None = None
    label_is_imported: bool = False
    confidence: float | None = None
    failures: tuple[str, ...] = ()


@dataclass(frozen=True)
class StarterFramework:
    as_of: dt.date
    head: str
    releases: tuple[ReleaseTag, ...]
    unread_files: tuple[SkippedFile, ...]
    implementations: list[Implementation]
    release_states: list[ReleaseState]
    mentions: list[Mention]
    review_items: list[ReviewItem]
    rules: ContributionRules | None
    pulls: list[JudgedPull]
    pull_coverage: list[PullCoverage]
    offers: list[TreeOffers] = field(default_factory=list)
    advisories: list[Advisory] = field(default_factory=list)
    advisory_coverage: list[AdvisoryCoverage] = field(default_factory=list)


@dataclass(frozen=True)
class Starter:
    """`option_keys` are by slug. `title_words` counts the words of the titles that are left out."""

    credit: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    papers: list[StarterPaper] = field(default_factory=list)
    title_words: dict[str, int] = field(default_factory=dict)
    slugs: dict[str, SlugRecord] = field(default_factory=dict)
    option_keys: dict[str, list[str]] = field(default_factory=dict)
    frameworks: dict[str, StarterFramework] = field(default_factory=dict)
    schemas: dict[str, SchemaPack] = field(default_factory=dict)
    traits: dict[str, ReviewedTraits] = field(default_factory=dict)
    reports: dict[str, ModelReport] = field(default_factory=dict)

    @property
    def newest_paper(self) -> dt.date:
        return max(paper.profile.submitted for paper in self.papers)


@dataclass(frozen=True)
class StarterShare:
    """What an analysis owes to the starter. `parts` has dates by source and scope.

    `blind_spots` are the methods that it did not know, and `own` is what was found without it.
    """

    parts: dict[tuple[str, str], dt.date]
    blind_spots: set[str]
    own: Findings
