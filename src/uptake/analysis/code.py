"""Judge the code. Each stage is a pure function that gives new findings."""

import datetime as dt
from dataclasses import dataclass, replace

from uptake.analysis.advisories import with_advisories
from uptake.analysis.inputs import AnalysisInputs
from uptake.analysis.offers import judge_offers
from uptake.changes.holds import Accepted, judge_holds, with_held_findings
from uptake.contributing.reader import contribution_rules
from uptake.domain.findings import Findings, followed
from uptake.domain.holds import HoldState
from uptake.domain.offers import TreeOffers
from uptake.domain.pulls import JudgedPull, PullCoverage
from uptake.domain.rules import ContributionRules
from uptake.domain.starter import StarterShare
from uptake.matching.linking.settled import unsettled
from uptake.matching.matcher import match
from uptake.status.corrections import corrected
from uptake.status.profiles import with_profiles


@dataclass(frozen=True)
class CodeJudgement:
    findings: Findings
    hold_state: HoldState
    pulls: list[JudgedPull]
    pull_coverage: list[PullCoverage]
    rules: list[ContributionRules]
    starter_share: StarterShare


def judge_code(
    inputs: AnalysisInputs,
    with_catalog: bool,
    with_corrections: bool,
    accepted: Accepted,
    now: dt.datetime,
) -> CodeJudgement:
    catalog, facts, heads, stand_in = inputs.catalog, inputs.facts, inputs.heads, inputs.stand_in
    papers = stand_in.profiles_to_match(inputs.papers)
    matched = match(
        inputs.frameworks, facts, papers, catalog, inputs.slugs, with_catalog,
        heads, inputs.patches, inputs.schemas,
    )  # fmt: skip
    merged, profiles = stand_in.merged_with(matched), inputs.profiles if with_catalog else {}
    # A dismissal needs no code, so it holds for the starter's items too.
    dismissals = [entry for entry in catalog.settled if with_catalog and entry.is_dismissal]
    merged = replace(merged, review_items=unsettled(merged.review_items, dismissals))
    offers = list(
        judge_offers(merged.frameworks, catalog, profiles, inputs.schemas, inputs.earlier_offers)
    )
    new = _overruled(
        with_advisories(merged, inputs, with_catalog), inputs, offers, with_corrections
    )
    hold_state = judge_holds(
        new, inputs.previous, inputs.hold_state, facts.keys(), accepted,
        with_all_layers=with_corrections, now=now,
    )  # fmt: skip
    findings = with_held_findings(new, inputs.previous, hold_state.holds, heads)

    dates = {copy.framework.name: copy.as_of for copy in findings.frameworks if copy.as_of}
    by_number = {(name, head.number): head for name in heads for head in heads[name]}
    pulls = [
        JudgedPull.of(pull, by_number[pull.repository, pull.number]) for pull in findings.pulls
    ]
    # Heads are judged only where the default branch has been read.
    coverage = [count for count in inputs.pull_coverage if count.framework in dates]
    named = [found for found in findings.implementations if found.is_named]
    rules = {
        name: contribution_rules(name, as_of, inputs.rule_files[name], named)
        for name, as_of in dates.items()
        if name in inputs.rule_files
    }
    lent_pulls, lent_coverage = stand_in.pulls(findings, coverage, inputs.merged_pulls)
    own = _without_starter_papers(inputs, matched, offers, with_corrections)
    return CodeJudgement(
        findings,
        hold_state,
        [*lent_pulls, *pulls],
        [*coverage, *lent_coverage],
        list((rules | stand_in.rules).values()),
        stand_in.share(findings, lent_coverage, own),
    )


def _overruled(
    findings: Findings, inputs: AnalysisInputs, offers: list[TreeOffers], with_corrections: bool
) -> Findings:
    """The stages in which the catalog overrules the matcher."""
    findings = with_profiles(findings, offers)
    return corrected(findings, inputs.catalog.corrections) if with_corrections else findings


def _without_starter_papers(
    inputs: AnalysisInputs, matched: Findings, offers: list[TreeOffers], with_corrections: bool
) -> Findings | None:
    """Exports owe nothing to starter papers, not even a doubt that one of them raised."""
    if not inputs.stand_in.papers_matter:
        return None
    if not inputs.facts:
        return Findings()
    own = match(
        inputs.frameworks, inputs.facts, inputs.papers, inputs.catalog, matched.slugs,
        schemas=inputs.schemas,
    )  # fmt: skip
    known = {method.slug for method in own.methods}
    fitting = [c for c in inputs.catalog.corrections if followed(own.slugs, c.method) in known]
    narrowed = replace(inputs, catalog=replace(inputs.catalog, corrections=fitting))
    return _overruled(
        own, narrowed, [t for t in offers if t.framework in inputs.facts], with_corrections
    )
