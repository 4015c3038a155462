"""Write and load the findings that the audit reads."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from uptake.domain.audit import Landing, ModelReport, PoolPaper, Traits
from uptake.domain.frameworks import Framework
from uptake.domain.vocabulary import PaperKind, Status, Subject, Tier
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

# By source and scope.
Coverage = dict[tuple[str, str], dt.date | None]


def replace_pool(connection: Connection) -> None:
    finding = PaperFindingRow
    values: dict[str, ColumnElement[Any]] = {
        "arxiv_id": finding.arxiv_id,
        "submitted": PaperRow.submitted,
        "is_general": func.coalesce(finding.kind, "") == PaperKind.GENERAL_METHOD.value,
        "component": finding.component,
        "label_is_imported": finding.label_is_imported,
    }
    pool = select(*values.values()).where(finding.in_pool, PaperRow.arxiv_id == finding.arxiv_id)
    connection.execute(delete(AuditPaperRow))
    connection.execute(insert(AuditPaperRow).from_select(list(values), pool))


def load_pool(connection: Connection) -> list[PoolPaper]:
    row = AuditPaperRow.__table__.c
    query = select(row.arxiv_id, row.submitted, row.is_general, row.component)
    return [PoolPaper(*values) for values in connection.execute(query)]


def load_landings(connection: Connection) -> dict[str, list[Landing]]:
    """By paper, those of its RL methods."""
    link, method = ImplementationRow.__table__.c, MethodRow.__table__.c
    query = select(
        method.arxiv_id, link.framework, link.method, link.date, link.date_is_upper_bound,
        link.by_author, (link.tier == Tier.DEFAULT.value) & (link.status != Status.REMOVED.value),
    ).where(link.method == method.slug, method.subject == Subject.RL.value)  # fmt: skip
    landings = defaultdict(list)
    for row in connection.execute(query.where(method.arxiv_id.is_not(None))):
        landings[row.arxiv_id].append(Landing(*row[1:]))
    return landings


def current_coverage(connection: Connection, frameworks: Iterable[Framework]) -> Coverage:
    """A framework's threads count as read once those of all its repositories are."""
    state = SourceStateRow.__table__.c
    query = select(SourceStateRow.__table__).where(state.source.in_(("papers", "threads")))
    states = {(row.source, row.scope): row for row in connection.execute(query)}
    done = {key: row.succeeded_at.date() for key, row in states.items() if row.succeeded_at}
    coverage: Coverage = {}
    if (harvest := states.get(("papers", ""))) and (harvest.cursor or harvest.succeeded_at):
        coverage["papers", ""] = done.get(("papers", ""))
    for framework in frameworks:
        keys = [("threads", name) for name in framework.repositories]
        if all(key in done for key in keys):
            coverage["threads", framework.name] = min(done[key] for key in keys)
    return coverage


def replace_coverage(connection: Connection, coverage: Coverage) -> None:
    rows = ({"source": key[0], "scope": key[1], "as_of": day} for key, day in coverage.items())
    replace_all(connection, AuditCoverageRow, rows)


def load_coverage(connection: Connection) -> Coverage:
    rows = connection.execute(select(AuditCoverageRow.__table__))
    return {(row.source, row.scope): row.as_of for row in rows}


def replace_readings(
    connection: Connection, traits: Iterable[Traits], reports: Iterable[ModelReport]
) -> None:
    replace_all(connection, PaperTraitsRow, map(as_row, traits))
    replace_all(connection, ModelReportRow, map(as_row, reports))


def load_traits(connection: Connection) -> dict[str, Traits]:
    rows = connection.execute(select(PaperTraitsRow.__table__)).mappings()
    traits = TypeAdapter(list[Traits]).validate_python([dict(row) for row in rows])
    return {each.arxiv_id: each for each in traits}


def load_reports(connection: Connection) -> list[ModelReport]:
    table = ModelReportRow.__table__
    rows = connection.execute(select(table).order_by(table.c.arxiv_id)).mappings()
    return TypeAdapter(list[ModelReport]).validate_python([dict(row) for row in rows])
