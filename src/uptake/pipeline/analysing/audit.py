"""Recompute the findings that the audit reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, Engine

from uptake.audit.pool import Pool
from uptake.audit.reports import LARGE_MODEL_BILLIONS, MethodNames, ReportReader
from uptake.audit.sample import matched_sample
from uptake.audit.traits import READER_VERSION, paper_traits, read_full_text
from uptake.domain.audit import (
    AuditFindings,
    Basis,
    ModelReport,
    PoolPaper,
    Traits,
    landings_by_paper,
)
from uptake.domain.findings import Findings, Method
from uptake.domain.frameworks import Framework
from uptake.domain.papers import Paper
from uptake.domain.starter import Starter, StarterPaper
from uptake.domain.vocabulary import Origin, PaperKind, Subject
from uptake.pipeline.starter.stand_in import StandIn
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
    starter, starter_papers = stand_in.starter, stand_in.papers
    methods, landings = (
        findings.methods,
        landings_by_paper(findings.methods, findings.implementations),
    )
    lent = (_pool_paper(paper) for paper in starter_papers if paper.profile.in_pool)
    in_pool = {paper.arxiv_id: paper for paper in (*lent, *store.own_pool(connection))}
    pool = Pool.of(in_pool.values(), landings)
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
    implemented = {landing.method for of_paper in landings.values() for landing in of_paper}
    # Names that only an abstract coins are too often other things in a report's prose.
    notable = [
        method
        for method in methods
        if method.subject == Subject.RL
        and (method.origin != Origin.DISCOVERY or method.slug in implemented)
    ]
    imported = dict(_imported_reports(connection, methods, starter))
    read = _read_reports(connection, [p for p in large if p.arxiv_id not in imported], notable)
    coverage = store.current_coverage(connection, frameworks)
    return AuditFindings(pool.screened, coverage, known, [*imported.values(), *read])


def _pool_paper(paper: StarterPaper) -> PoolPaper:
    profile, is_imported = paper.profile, paper.label_is_imported
    is_general = profile.kind is PaperKind.GENERAL_METHOD
    return PoolPaper(
        profile.arxiv_id, profile.submitted, is_general, paper.component, (), is_imported
    )


def _imported_reports(
    connection: Connection, methods: Sequence[Method], starter: Starter
) -> Iterator[tuple[str, ModelReport]]:
    reports, names = starter.reports | facts.load_reviewed_reports(connection), MethodNames(methods)
    papers = load_papers(connection, reports)
    for key, report in reports.items():
        statements = tuple(replace(s, method=names.resolve(s.name)) for s in report.statements)
        name = report.name or (_model_name(papers[key]) if key in papers else key)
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
            yield ModelReport(paper.arxiv_id, _model_name(paper), Basis.FULL_TEXT, statements)


def _model_name(paper: Paper) -> str:
    return paper.title.partition(":")[0].removesuffix(" Technical Report")
