"""Save and load the findings on threads, a repository or a few threads at a time."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select

from uptake.domain.threads import JudgedThreads, ThreadFinding
from uptake.domain.vocabulary import ThreadKind
from uptake.store.facts.threads import mark_judged
from uptake.store.records import load_records, load_table
from uptake.store.rows import as_row, batches, insert_all, replace_all
from uptake.store.tables.threads import (
    FixLinkRow,
    ThreadBasisRow,
    ThreadBugRow,
    ThreadFailureRow,
    ThreadFindingRow,
    ThreadMethodRow,
)

_BY_THREAD = (ThreadFindingRow, ThreadMethodRow, ThreadFailureRow, ThreadBugRow, FixLinkRow)


@dataclass(frozen=True, slots=True)
class OutcomeGrounds:
    """What a stored outcome rests on, beside the thread and its comments."""

    number: int
    is_pull: bool
    updated_at: dt.datetime
    merged_in_git: bool
    all_comments_read: bool


def save_judged(connection: Connection, judged: Sequence[JudgedThreads]) -> None:
    """Findings on any other repository are dropped."""
    kept = [part.repository for part in judged if part.numbers is not None]
    # Reading the bases spares a look at every finding, where none of them has to go.
    if not kept or set(load_bases(connection)) != set(kept):
        for model in _BY_THREAD:
            connection.execute(delete(model).where(model.repository.not_in(kept)))
    for part in judged:
        for numbers in batches(part.numbers or ()):
            for model in _BY_THREAD:
                outdated = delete(model).filter_by(repository=part.repository)
                connection.execute(outdated.where(model.number.in_(numbers)))
        insert_findings(connection, part.findings)
        insert_all(connection, FixLinkRow, map(as_row, part.links))
        mark_judged(connection, part.repository, part.revisions)
    bases = ({"repository": part.repository, "basis": part.basis} for part in judged)
    replace_all(connection, ThreadBasisRow, bases)


def insert_findings(connection: Connection, findings: Sequence[ThreadFinding]) -> None:
    methods, failures, bugs = [], [], []
    for finding in findings:
        key = {"repository": finding.repository, "number": finding.number}
        proposal = finding.kind == ThreadKind.PROPOSAL
        methods += [key | {"method": slug, "proposed": proposal} for slug in finding.methods]
        methods += [key | {"method": slug, "proposed": False} for slug in finding.mentions]
        failures += [key | {"failure": slug} for slug in finding.failures]
        bugs += [key | {"method": slug} for slug in finding.bugs_in]
    names = ThreadFindingRow.__table__.columns.keys()
    rows = ({name: getattr(finding, name) for name in names} for finding in findings)
    insert_all(connection, ThreadFindingRow, rows)
    insert_all(connection, ThreadMethodRow, methods)
    insert_all(connection, ThreadFailureRow, failures)
    insert_all(connection, ThreadBugRow, bugs)


def load_bases(connection: Connection) -> dict[str, str]:
    return {row.repository: row.basis for row in connection.execute(select(ThreadBasisRow))}


def load_grounds(connection: Connection, repository: str) -> list[OutcomeGrounds]:
    columns = (getattr(ThreadFindingRow, name) for name in OutcomeGrounds.__slots__)
    rows = connection.execute(select(*columns).filter_by(repository=repository))
    return [OutcomeGrounds(*row) for row in rows]


def load_findings(connection: Connection, **where: str) -> list[ThreadFinding]:
    return load_table(connection, ThreadFinding, ThreadFindingRow, **where)


def findings_by_number(
    connection: Connection, repository: str, numbers: Collection[int]
) -> dict[int, ThreadFinding]:
    query = select(ThreadFindingRow.__table__).filter_by(repository=repository)
    query = query.where(ThreadFindingRow.number.in_(numbers))
    return {found.number: found for found in load_records(connection, ThreadFinding, query)}
