"""Write and load the findings that the audit reads."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from uptake.domain.audit import (
    AuditFindings,
    Landing,
    ModelReport,
    PoolPaper,
    SourceDates,
    Traits,
    landings_by_paper,
)
from uptake.domain.findings import Implementation, Method
from uptake.domain.frameworks import Framework
from uptake.domain.vocabulary import PaperKind
from uptake.store.records import load_records, load_table
from uptake.store.rows import as_row, replace_all
from uptake.store.tables.audit import (
    AuditCoverageRow,
    AuditPaperRow,
    ModelReportRow,
    PaperTraitsRow,
)
from uptake.store.tables.findings import ImplementationRow, MethodRow
from uptake.store.tables.papers import PaperFindingRow, PaperRow
from uptake.store.tables.sources import SourceStateRow
from uptake.store.tables.starter import STARTER_READER


def save_audit(connection: Connection, findings: AuditFindings) -> None:
    columns = AuditPaperRow.__table__.c.keys()
    pool = ({name: getattr(paper, name) for name in columns} for paper in findings.pool)
    replace_all(connection, AuditPaperRow, pool)
    replace_coverage(connection, findings.coverage)
    replace_all(connection, PaperTraitsRow, map(as_row, findings.traits))
    replace_all(connection, ModelReportRow, map(as_row, findings.reports))


def own_pool(connection: Connection) -> list[PoolPaper]:
    """As the papers stand now, without the starter's."""
    finding = PaperFindingRow
    query = select(
        finding.arxiv_id, PaperRow.submitted, finding.kind, finding.component,
        finding.label_is_imported,
    ).where(finding.in_pool, PaperRow.arxiv_id == finding.arxiv_id)  # fmt: skip
    rows = connection.execute(query.where(finding.reader_version != STARTER_READER))
    return [
        PoolPaper(arxiv_id, day, kind == PaperKind.GENERAL_METHOD, component, (), is_imported)
        for arxiv_id, day, kind, component, is_imported in rows
    ]


def load_pool(connection: Connection) -> list[PoolPaper]:
    """As of the last analysis."""
    row = AuditPaperRow.__table__.c
    query = select(row.arxiv_id, row.submitted, row.is_general, row.component)
    return [PoolPaper(*values) for values in connection.execute(query)]


def load_landings(connection: Connection) -> dict[str, list[Landing]]:
    implemented = select(MethodRow).where(MethodRow.slug.in_(select(ImplementationRow.method)))
    methods = load_records(connection, Method, implemented)
    return landings_by_paper(methods, load_table(connection, Implementation, ImplementationRow))


def current_coverage(connection: Connection, frameworks: Iterable[Framework]) -> SourceDates:
    """A framework's threads count as read once those of all its repositories are."""
    state = SourceStateRow.__table__.c
    query = select(SourceStateRow.__table__).where(state.source.in_(("papers", "threads")))
    states = {(row.source, row.scope): row for row in connection.execute(query)}
    done = {key: row.succeeded_at.date() for key, row in states.items() if row.succeeded_at}
    coverage: SourceDates = {}
    if (harvest := states.get(("papers", ""))) and (harvest.cursor or harvest.succeeded_at):
        coverage["papers", ""] = done.get(("papers", ""))
    for framework in frameworks:
        keys = [("threads", name) for name in framework.repositories]
        if all(key in done for key in keys):
            coverage["threads", framework.name] = min(done[key] for key in keys)
    return coverage


def replace_coverage(connection: Connection, coverage: SourceDates) -> None:
    rows = ({"source": key[0], "scope": key[1], "as_of": day} for key, day in coverage.items())
    replace_all(connection, AuditCoverageRow, rows)


def load_coverage(connection: Connection) -> SourceDates:
    rows = connection.execute(select(AuditCoverageRow.__table__))
    return {(row.source, row.scope): row.as_of for row in rows}


def load_traits(connection: Connection) -> dict[str, Traits]:
    return {traits.arxiv_id: traits for traits in load_table(connection, Traits, PaperTraitsRow)}


def load_reports(connection: Connection) -> list[ModelReport]:
    return load_table(connection, ModelReport, ModelReportRow)
