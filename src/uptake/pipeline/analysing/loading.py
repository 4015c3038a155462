"""Load what an analysis of code starts from."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection

from uptake.analysis.inputs import AnalysisInputs, ProfileInputs
from uptake.analysis.stand_in import StandIn
from uptake.catalog.advisories.loading import load_advisories
from uptake.catalog.loading import Catalog
from uptake.catalog.profiles.loading import (
    load_executed,
    load_profile,
    profile_file_of,
    profile_files,
)
from uptake.domain.frameworks import Framework
from uptake.domain.starter import Starter
from uptake.pipeline.code.patches import stored_patches
from uptake.store.facts.anchors import load_fingerprints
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
        profiles=_load_profile_inputs(connection, catalog, read),
        read_commits={
            framework.name: load_advisories(framework, catalog) for framework in frameworks
        },
        earlier_offers=[*shipped, *previous.offers],
        previous=previous,
        hold_state=load_hold_state(connection),
        forks=load_forks(connection),
        starter=starter,
    )


def _load_profile_inputs(
    connection: Connection, catalog: Catalog, frameworks: Iterable[Framework]
) -> dict[str, ProfileInputs]:
    """By framework."""
    files, executed = profile_files(catalog.profile_files), load_executed()
    return {
        name: ProfileInputs(
            load_profile(path), load_fingerprints(connection, name), executed.get(name, {})
        )
        for name, upstream in ((framework.name, framework.upstream) for framework in frameworks)
        if (path := profile_file_of(files, name, upstream))
    }
