"""What the reports of large models state that they use."""

import datetime as dt
from collections import defaultdict

from pydantic import Field
from sqlalchemy import select

from uptake.audit import published
from uptake.domain.arxiv_ids import abstract_url
from uptake.domain.audit import WIDELY_INCLUDED, Basis, MethodStatement, ModelReport, Usage
from uptake.domain.vocabulary import Status, Subject
from uptake.queries.audit.figures import Figure
from uptake.queries.audit.scope import Selection
from uptake.queries.base import Record, columns
from uptake.queries.method.summary import composite_slugs, every_method
from uptake.queries.snapshot import Snapshot
from uptake.store.findings import audit as store
from uptake.store.tables.findings import ImplementationRow

_UNSYNCED = f"No model report has been read for these dates. As published: {published.REPORTS}."


class ReportStatement(Record):
    report: str
    arxiv_id: str
    usage: Usage
    basis: Basis
    url: str = Field(description="The passage that says so, or else the paper.")
    credit: str | None


class ReportedMethod(Record):
    method: str
    name: str
    frameworks: int
    used_by: int = Field(description="Reports that introduce it or state that they use it.")
    statements: list[ReportStatement]


class ReadReport(Record):
    report: str
    arxiv_id: str
    basis: Basis
    untracked: list[str] = Field(description="Names in its review that fit no method of ours.")


class ReportFigure(Figure[ReportedMethod]):
    used: int | None = Field(default=None, description="How many of the rows some report uses.")
    reports: list[ReadReport] = Field(default_factory=list)
    credits: list[str] = Field(default_factory=list)


def statements_about(snapshot: Snapshot, slug: str) -> list[ReportStatement]:
    """The strongest first. Our own reading is left out where it found only the name."""
    return snapshot.remember(_load_statements).get(slug, [])


def reports_figure(snapshot: Snapshot, selection: Selection) -> ReportFigure:
    """Widely included methods are the pool's years' own, from a paper or not, each part apart."""
    if reason := selection.lacks_code:
        return ReportFigure(unavailable=reason)
    scope = selection.scope
    # An id starts with the year and month, and dates a report whose paper is not stored.
    first, last = (day and f"{day:%y%m}" for day in (scope.submitted_from, scope.submitted_to))
    reports = [
        report
        for report in snapshot.remember(_load_reports)
        if (first or "") <= report.arxiv_id[:4] <= (last or "~")
    ]
    if not reports:
        return ReportFigure(unavailable=_UNSYNCED)
    read = {report.arxiv_id for report in reports}
    rows = []
    for slug, name, count in _widely_included(snapshot, selection):
        said = [
            statement
            for statement in statements_about(snapshot, slug)
            if statement.arxiv_id in read
        ]
        used_by = sum(statement.usage.is_use for statement in said)
        rows.append(
            ReportedMethod(
                method=slug, name=name, frameworks=count, used_by=used_by, statements=said
            )
        )
    return ReportFigure(
        rows=sorted(rows, key=lambda row: (-row.used_by, -row.frameworks, row.method)),
        used=sum(row.used_by > 0 for row in rows),
        reports=[_summary(report) for report in reports],
        credits=sorted({report.credit for report in reports if report.credit}),
    )


def _widely_included(snapshot: Snapshot, selection: Selection) -> list[tuple[str, str, int]]:
    known, present = every_method(snapshot), snapshot.remember(_load_presence)
    chosen = {framework.name for framework in selection.frameworks}
    wholes = composite_slugs(snapshot)
    first = selection.scope.submitted_from or published.FIRST_DAY
    return [
        (slug, method.name, count)
        for slug, frameworks in present.items()
        if (count := len(frameworks & chosen)) >= WIDELY_INCLUDED
        if (method := known.get(slug)) and method.subject == Subject.RL and slug not in wholes
        if method.published
        and first <= method.published <= (selection.scope.submitted_to or dt.date.max)
    ]


def _summary(report: ModelReport) -> ReadReport:
    untracked = [statement.name for statement in report.statements if statement.method is None]
    return ReadReport(
        report=report.name, arxiv_id=report.arxiv_id, basis=report.basis, untracked=untracked
    )


def _statement(report: ModelReport, said: MethodStatement) -> ReportStatement:
    passage = said.anchor and f"https://arxiv.org/html/{report.arxiv_id}#{said.anchor}"
    return ReportStatement(
        report=report.name,
        arxiv_id=report.arxiv_id,
        usage=said.usage,
        basis=report.basis,
        url=passage or abstract_url(report.arxiv_id),
        credit=report.credit,
    )


def _load_reports(snapshot: Snapshot) -> list[ModelReport]:
    return store.load_reports(snapshot.connection)


def _load_statements(snapshot: Snapshot) -> dict[str, list[ReportStatement]]:
    pairs = [(r, said) for r in snapshot.remember(_load_reports) for said in r.statements]
    found: dict[str, dict[str, ReportStatement]] = defaultdict(dict)
    for report, said in sorted(pairs, key=lambda pair: list(Usage).index(pair[1].usage)):
        if said.method and (report.basis is Basis.IMPORTED or said.usage is not Usage.DISCUSSED):
            found[said.method].setdefault(report.arxiv_id, _statement(report, said))
    return {slug: list(by_report.values()) for slug, by_report in found.items()}


def _load_presence(snapshot: Snapshot) -> dict[str, set[str]]:
    link, present = columns(ImplementationRow), defaultdict(set)
    query = select(link.method, link.framework).where(link.status != Status.REMOVED, link.is_named)
    for slug, framework in snapshot.connection.execute(query):
        present[slug].add(framework)
    return present
