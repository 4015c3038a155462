"""Recompute the findings from facts and the catalog, with no network: load, judge, store."""

import datetime as dt
from collections.abc import Sequence
from importlib.metadata import version

from sqlalchemy import Connection

from uptake.analysis.code import judge_code
from uptake.catalog.advisories.loading import advisories_digest
from uptake.catalog.loading import Catalog, load_catalog
from uptake.catalog.profiles.loading import profiles_digest
from uptake.changes.holds import Accepted
from uptake.changes.ledger import changed_entries
from uptake.domain.digests import digest_of
from uptake.domain.frameworks import Framework, linking_to
from uptake.domain.starter import Starter
from uptake.pipeline.analysing.audit import audit_revision, judge_audit, read_full_texts
from uptake.pipeline.analysing.failures import judge_failures
from uptake.pipeline.analysing.loading import load_inputs
from uptake.pipeline.analysing.memory import no_collection
from uptake.pipeline.analysing.threads import judge_threads, proposals_after
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import recording_failure
from uptake.pipeline.operating.locks import ANALYSING, holding
from uptake.pipeline.papers.reading import read_papers
from uptake.pipeline.papers.wanted import wanted_in
from uptake.pipeline.starter.file import load_starter, starter_digest
from uptake.pipeline.tracked import tracked_in
from uptake.store.facts.anchors import load_fingerprints
from uptake.store.facts.code import repository_states
from uptake.store.facts.forks import load_forks
from uptake.store.facts.papers import papers_revision
from uptake.store.facts.patches import patch_contents
from uptake.store.facts.pulls import pulls_revision, save_pull_findings
from uptake.store.facts.rules import rules_revision
from uptake.store.facts.schemas import schema_contents, stand_in_packs
from uptake.store.facts.threads import threads_revision
from uptake.store.findings.audit import save_audit
from uptake.store.findings.failures import save_failures
from uptake.store.findings.holds import save_hold_state
from uptake.store.findings.implementations import record_analysis, save_findings, stored_fingerprint
from uptake.store.findings.rules import save_rules
from uptake.store.findings.threads import save_judged
from uptake.store.ledger.changes import load_entries, save_entries
from uptake.store.ledger.decisions import framework_choices
from uptake.store.operating.source_states import ANALYSIS, forget_source
from uptake.store.starter.rows import replace_papers, save_share
from uptake.threads.judge import RULES_VERSION, ThreadJudge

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
        with instance.engine.connect() as connection:
            choices = framework_choices(connection)
        with linking_to(
            {name: choice.address for name, choice in choices.items() if choice.address}
        ):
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
    read_full_texts(instance.engine)
    with instance.engine.connect() as connection:
        frameworks = tracked_in(connection, loaded)
        layers = (catalog, corrections, starter_digest(instance.settings))
        fingerprint = _fingerprint(connection, loaded, frameworks, layers)
        if only_if_changed and fingerprint == stored_fingerprint(connection):
            return
        instance.progress.update(_TASK, 0, 3)
        starter = load_starter(instance.settings) if catalog else Starter()
        inputs = load_inputs(connection, loaded, frameworks, starter, wanted)

    instance.progress.update(_TASK, 1, 3)
    code = judge_code(inputs, catalog, corrections, accepted, dt.datetime.now(dt.UTC))
    findings, stand_in = code.findings, inputs.stand_in
    methods, profiles = findings.methods, stand_in.profiles(inputs.papers)
    # These read texts as they go, and write nothing.
    with instance.engine.connect() as connection:
        failures = judge_failures(connection, methods, stand_in.papers)
        audit = judge_audit(connection, frameworks, findings, stand_in)
        spellings = {slug: entry.options for slug, entry in loaded.methods.items() if catalog}
        judge = ThreadJudge(methods, profiles, findings.implementations, frameworks, spellings)
        threads = judge_threads(connection, judge, inputs.merged_pulls)
        proposals = proposals_after(connection, threads)
        entries = load_entries(connection)

    instance.progress.update(_TASK, 2, 3)
    with instance.engine.begin() as connection:
        save_findings(connection, findings)
        save_hold_state(connection, code.hold_state)
        save_pull_findings(connection, code.pulls, code.pull_coverage)
        save_rules(connection, code.rules)
        replace_papers(connection, stand_in.papers)
        save_share(connection, code.starter_share)
        stand_in_packs(connection, starter.schemas)
        save_failures(connection, failures)
        save_audit(connection, audit)
        save_judged(connection, threads)
        # Dated as late as can be, or a poller could pass an entry before it is visible.
        now, inherited = dt.datetime.now(dt.UTC), stand_in.frameworks
        changed = changed_entries(
            entries, findings, proposals, now, all_layers=corrections, inherited=inherited
        )
        save_entries(connection, changed)
        record_analysis(connection, fingerprint, catalog, corrections)
    instance.progress.update(_TASK, 3, 3)


def _fingerprint(
    connection: Connection, catalog: Catalog, frameworks: Sequence[Framework], layers: object
) -> str:
    """Covers all that an analysis reads: while it stays the same, so do the findings."""
    return digest_of(
        version("uptake"),
        catalog.digest,
        profiles_digest(catalog.profile_files),
        [load_fingerprints(connection, framework.name) for framework in frameworks],
        layers,
        frameworks,
        sorted(repository_states(connection).items()),
        patch_contents(connection),
        load_forks(connection),
        advisories_digest(),
        papers_revision(connection),
        threads_revision(connection),
        RULES_VERSION,
        pulls_revision(connection),
        rules_revision(connection),
        schema_contents(connection),
        audit_revision(connection, frameworks),
    )
