"""Load what an analysis of code starts from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog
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
from uptake.pipeline.analysing.profiles import ProfileInputs, load_profile_inputs
from uptake.pipeline.code.patches import stored_patches
from uptake.pipeline.starter.stand_in import StandIn
from uptake.store.facts.code import load_facts
from uptake.store.facts.forks import load_forks
from uptake.store.facts.papers import load_profiles
from uptake.store.facts.pulls import count_heads, load_heads
from uptake.store.facts.rules import load_rule_files
from uptake.store.facts.schemas import load_schemas
from uptake.store.findings.holds import load_hold_state
from uptake.store.findings.implementations import load_findings
from uptake.store.ledger.decisions import load_slugs
from uptake.store.starter.rows import has_harvested, own_paper_ids


@dataclass(frozen=True)
class AnalysisInputs:
    """The mappings are by repository. `previous` are the stored findings."""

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


def load_inputs(
    connection: Connection,
    catalog: Catalog,
    frameworks: Sequence[Framework],
    starter: Starter,
    wanted_papers: Collection[str],
) -> AnalysisInputs:
    names = [name for framework in frameworks for name in framework.repositories]
    facts = {name: found for name in names if (found := load_facts(connection, name))}
    held = own_paper_ids(connection) if starter.papers else set()
    stand_in = StandIn.of(starter, frameworks, facts.keys(), held, has_harvested(connection))
    slugs = stand_in.ledger(load_slugs(connection))
    sources = {record.source for record in slugs.values()}
    read = [
        framework
        for framework in frameworks
        if framework.name in facts or framework.name in stand_in.frameworks
    ]
    previous = load_findings(connection, frameworks)
    shipped = (tree for found in starter.frameworks.values() for tree in found.offers)
    return AnalysisInputs(
        catalog=catalog,
        frameworks=frameworks,
        facts=facts,
        heads=load_heads(connection, names),
        patches=stored_patches(connection, names),
        schemas=load_schemas(connection, facts),
        rule_files=load_rule_files(connection),
        pull_coverage=count_heads(connection, frameworks),
        papers=load_profiles(connection, {*wanted_papers, *sources}),
        slugs=slugs,
        stand_in=stand_in,
        profiles=load_profile_inputs(connection, catalog, read),
        earlier_offers=[*shipped, *previous.offers],
        previous=previous,
        hold_state=load_hold_state(connection),
        forks=load_forks(connection),
        starter=starter,
    )
