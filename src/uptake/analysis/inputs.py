"""All that the judging of code starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from uptake.analysis.stand_in import StandIn
from uptake.catalog.advisories.loading import ReadCommits
from uptake.catalog.loading import Catalog
from uptake.catalog.profiles.loading import AnchoredProfile
from uptake.domain.anchors import Fingerprint
from uptake.domain.code import RepositoryFacts
from uptake.domain.findings import Findings, SlugRecord
from uptake.domain.forks import ForkHistory
from uptake.domain.frameworks import Framework
from uptake.domain.holds import HoldState
from uptake.domain.offers import TreeOffers
from uptake.domain.papers import PaperProfile
from uptake.domain.patches import PatchFacts
from uptake.domain.pulls import PullCoverage, PullHead
from uptake.domain.rules import RuleFiles
from uptake.domain.starter import Starter
from uptake.matching.codebase import SchemaAt


@dataclass(frozen=True)
class ProfileInputs:
    anchored: AnchoredProfile
    fingerprints: Mapping[str, Fingerprint]
    executed: Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class AnalysisInputs:
    """The mappings are by repository or framework. `previous` are the stored findings."""

    catalog: Catalog
    frameworks: Sequence[Framework]
    facts: Mapping[str, RepositoryFacts]
    heads: Mapping[str, Sequence[PullHead]]
    patches: Mapping[str, PatchFacts]
    schemas: Mapping[str, SchemaAt]
    rule_files: Mapping[str, RuleFiles]
    pull_coverage: Sequence[PullCoverage]
    papers: Sequence[PaperProfile]
    slugs: Mapping[str, SlugRecord]
    stand_in: StandIn
    profiles: Mapping[str, ProfileInputs]
    read_commits: Mapping[str, ReadCommits]
    # What was worked out before, here or for the starter findings.
    earlier_offers: Sequence[TreeOffers]
    previous: Findings
    hold_state: HoldState
    forks: Mapping[str, ForkHistory]
    starter: Starter

    @property
    def merged_pulls(self) -> dict[str, set[int]]:
        return {
            name: {commit.pull_request for commit in facts.commits if commit.pull_request}
            for name, facts in self.facts.items()
        }
