"""Recompute the findings from facts and the catalog, with no network."""

from collections.abc import Sequence
from importlib.metadata import version

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog, load_catalog
from uptake.domain.digests import digest_of
from uptake.domain.frameworks import Framework
from uptake.domain.starter import Starter
from uptake.matching.corrections import apply_corrections
from uptake.matching.matcher import match
from uptake.pipeline.analysing.audit import audit_revision, judge_audit
from uptake.pipeline.analysing.changes import record_changes
from uptake.pipeline.analysing.failures import judge_failures
from uptake.pipeline.analysing.holds import Accepted, hold_back
from uptake.pipeline.analysing.memory import no_collection
from uptake.pipeline.code.fixes import stored_patches
from uptake.pipeline.code.rules import judge_rules
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import recording_failure
from uptake.pipeline.operating.locks import ANALYSING, holding
from uptake.pipeline.papers.reading import read_papers
from uptake.pipeline.papers.wanted import wanted_in
from uptake.pipeline.starter.file import load_starter, starter_digest
from uptake.pipeline.starter.stand_in import StandIn
from uptake.pipeline.threads.sync import judge_threads
from uptake.pipeline.tracked import tracked_in
from uptake.store.facts.code import load_facts, repository_states
from uptake.store.facts.fixes import patch_contents, save_fixes
from uptake.store.facts.papers import load_profiles, papers_revision
from uptake.store.facts.pulls import load_heads, pulls_revision, save_pull_findings
from uptake.store.facts.rules import rules_revision
from uptake.store.facts.schemas import schema_contents, stand_in_packs
from uptake.store.facts.threads import threads_revision
from uptake.store.findings.implementations import record_analysis, save_findings, stored_fingerprint
from uptake.store.ledger.decisions import load_slugs
from uptake.store.operating.source_states import ANALYSIS, forget_source

_TASK = "Analysing"


def analyze(
    instance: Instance,
    *,
    catalog: bool = True,
    corrections: bool = True,
    only_if_changed: bool = False,
    accepted: Accepted | None = None,
) -> None:
    """Readers see the old findings or the new. Leaving out the catalog leaves out corrections."""
    with holding(instance, [ANALYSING]), recording_failure(instance, ANALYSIS):
        _analyze(instance, catalog, corrections, only_if_changed, accepted or {})
        with instance.engine.begin() as connection:
            forget_source(connection, ANALYSIS, "")


@no_collection()
def _analyze(
    instance: Instance,
    catalog: bool,
    corrections: bool,
    only_if_changed: bool,
    accepted: Accepted,
) -> None:
    corrections = corrections and catalog
    loaded = load_catalog(instance.settings.operator_catalog)
    with instance.engine.connect() as connection:
        wanted = wanted_in(connection, loaded)
    read_papers(instance, wanted)
    with instance.engine.connect() as connection:
        frameworks = tracked_in(connection, loaded)
        layers = (catalog, corrections, starter_digest(instance.settings))
        fingerprint = _fingerprint(connection, loaded, frameworks, layers)
        if only_if_changed and fingerprint == stored_fingerprint(connection):
            return
        instance.progress.update(_TASK, 0, 3)
        names = [name for framework in frameworks for name in framework.repositories]
        facts = {name: found for name in names if (found := load_facts(connection, name))}
        heads = load_heads(connection, names)
        patches = stored_patches(connection, names)
        starter = load_starter(instance.settings) if catalog else Starter()
        stand_in = StandIn(connection, starter, frameworks, facts)
        ledger = stand_in.ledger(load_slugs(connection))
        own = load_profiles(connection, wanted | {each.source for each in ledger.values()})

    instance.progress.update(_TASK, 1, 3)
    profiles, to_match = stand_in.profiles(own), stand_in.profiles_to_match(own)
    findings = match(frameworks, facts, to_match, loaded, ledger, catalog, heads, patches)
    stand_in.match_without(own, findings, loaded, corrections)
    stand_in.merge_into(findings)
    if corrections:
        apply_corrections(findings, loaded.corrections)
    merged = {
        name: {commit.pull_request for commit in each.commits if commit.pull_request}
        for name, each in facts.items()
    }

    instance.progress.update(_TASK, 2, 3)
    with instance.engine.begin() as connection:
        hold_back(connection, findings, heads, accepted, with_all_layers=corrections)
        save_findings(connection, findings)
        save_fixes(connection, findings.fixes)
        save_pull_findings(connection, findings, heads)
        judge_rules(connection, findings)
        stand_in.save(connection, findings, merged)
        stand_in_packs(connection, starter.schemas)
        methods = findings.methods
        judge_failures(connection, methods)
        judge_threads(connection, frameworks, methods, profiles, findings.implementations, merged)
        judge_audit(connection, frameworks, methods)
        record_changes(connection, findings, all_layers=corrections, inherited=stand_in.frameworks)
        record_analysis(connection, fingerprint, catalog, corrections)
    instance.progress.update(_TASK, 3, 3)


def _fingerprint(
    connection: Connection, catalog: Catalog, frameworks: Sequence[Framework], layers: object
) -> str:
    """Covers all that an analysis reads: while it stays the same, so do the findings."""
    return digest_of(
        version("uptake"),
        catalog.digest,
        layers,
        frameworks,
        sorted(repository_states(connection).items()),
        patch_contents(connection),
        papers_revision(connection),
        threads_revision(connection),
        pulls_revision(connection),
        rules_revision(connection),
        schema_contents(connection),
        audit_revision(connection, frameworks),
    )
