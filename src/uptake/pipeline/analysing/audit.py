"""Recompute the findings that the audit reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, Engine

from uptake.analysis.audit import model_name, notable_methods, pool_with_starter
from uptake.analysis.stand_in import StandIn
from uptake.audit.reports import LARGE_MODEL_BILLIONS, MethodNames, ReportReader
from uptake.audit.sample import matched_sample
from uptake.audit.traits import READER_VERSION, paper_traits, read_full_text
from uptake.domain.audit import (
    AuditFindings,
    Basis,
    ModelReport,
    Traits,
    landings_by_paper,
)
from uptake.domain.findings import Findings, Method
from uptake.domain.frameworks import Framework
from uptake.domain.papers import Paper
from uptake.domain.starter import Starter
from uptake.store.facts import audit as facts
from uptake.store.facts.papers import load_papers
from uptake.store.findings import audit as store


def audit_revision(connection: Connection, frameworks: Sequence[Framework]) -> str:
    """Changes whenever something that only the audit reads does."""
    coverage = store.current_coverage(connection, frameworks)
    return repr((READER_VERSION, coverage, facts.facts_revision(connection)))


def read_full_texts(engine: Engine) -> None:
    """Each is read once, as papers are."""
    with engine.connect() as connection:
        unread = facts.unread_texts(connection, READER_VERSION)
    for arxiv_id in unread:
        with engine.begin() as connection:
            if text := facts.load_full_text(connection, arxiv_id):
                facts.save_reading(connection, arxiv_id, read_full_text(text), READER_VERSION)


def judge_audit(
    connection: Connection,
    frameworks: Sequence[Framework],
    findings: Findings,
    stand_in: StandIn,
) -> AuditFindings:
    """The starter's reviews count for each paper of which the instance has imported none."""
    starter, starter_papers, methods = stand_in.starter, stand_in.papers, findings.methods
    landings = landings_by_paper(methods, findings.implementations)
    pool = pool_with_starter(store.own_pool(connection), starter_papers, landings)
    readings = facts.load_readings(connection)
    reviewed = starter.traits | facts.load_reviewed_traits(connection)
    labelled = facts.labelled_reports(connection)
    general = {paper.arxiv_id for paper in pool.general}
    papers = load_papers(connection, {*general, *landings, *readings, *reviewed, *labelled})
    bare = (paper.profile for paper in starter_papers if paper.profile.arxiv_id in reviewed)
    papers = {p.arxiv_id: Paper(p.arxiv_id, p.title, "", p.submitted) for p in bare} | papers
    companies = {framework.company for framework in frameworks if framework.company}
    sample = matched_sample(pool)
    traits = {
        key: paper_traits(paper, readings.get(key), reviewed.get(key), companies)
        for key, paper in papers.items()
    }
    known = [replace(t, sampled=key in sample) for key, t in traits.items() if t != Traits(key)]
    large = [
        papers[key]
        for key in sorted(labelled & readings.keys() & papers.keys())
        if (traits[key].largest_policy_b or 0) >= LARGE_MODEL_BILLIONS
    ]
    notable = notable_methods(methods, landings)
    imported = dict(_imported_reports(connection, methods, starter))
    read = _read_reports(connection, [p for p in large if p.arxiv_id not in imported], notable)
    coverage = store.current_coverage(connection, frameworks)
    return AuditFindings(pool.screened, coverage, known, [*imported.values(), *read])


def _imported_reports(
    connection: Connection, methods: Sequence[Method], starter: Starter
) -> Iterator[tuple[str, ModelReport]]:
    reports, names = starter.reports | facts.load_reviewed_reports(connection), MethodNames(methods)
    papers = load_papers(connection, reports)
    for key, report in reports.items():
        statements = tuple(replace(s, method=names.resolve(s.name)) for s in report.statements)
        name = report.name or (model_name(papers[key]) if key in papers else key)
        yield key, replace(report, name=name, statements=statements)


def _read_reports(
    connection: Connection, papers: Sequence[Paper], methods: Sequence[Method]
) -> Iterator[ModelReport]:
    if not papers:
        return
    reader = ReportReader(methods)
    for paper in papers:
        if text := facts.load_full_text(connection, paper.arxiv_id):
            statements = reader.statements(paper.arxiv_id, paper.submitted, text)
            yield ModelReport(paper.arxiv_id, model_name(paper), Basis.FULL_TEXT, statements)
