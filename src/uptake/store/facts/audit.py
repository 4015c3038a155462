"""Store full texts and reviewed files."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import asdict

from pydantic import TypeAdapter
from sqlalchemy import Connection, select, update

from uptake.domain.audit import Basis, FullText, ModelReport, ReviewedTraits, TextReading
from uptake.domain.digests import digest_of
from uptake.store.records import load_table
from uptake.store.rows import as_row, upsert
from uptake.store.tables.audit import FullTextRow, ImportedReportRow, ImportedTraitsRow
from uptake.store.tables.papers import PaperFindingRow

_text = FullTextRow.__table__.c


def save_full_text(connection: Connection, arxiv_id: str, text: FullText | None) -> None:
    """A page that is gone or cut short does not replace what an earlier fetch gave."""
    row: dict[str, object] = {"arxiv_id": arxiv_id, "fetched_at": dt.datetime.now(dt.UTC)}
    if text and not (text.is_whole or len(text.passages) > _passages_stored(connection, arxiv_id)):
        text = None
    if text:
        row |= {"content": as_row(text), "is_whole": text.is_whole, "reader_version": None}
    upsert(connection, FullTextRow, [row])


def load_full_text(connection: Connection, arxiv_id: str) -> FullText | None:
    content = connection.scalar(select(_text.content).where(_text.arxiv_id == arxiv_id))
    return TypeAdapter(FullText).validate_python(content) if content else None


def settled_texts(connection: Connection, asked_since: dt.datetime) -> set[str]:
    """The papers that we have whole, or have lately asked for."""
    query = select(_text.arxiv_id).where(_text.is_whole | (_text.fetched_at >= asked_since))
    return set(connection.scalars(query))


def unread_texts(connection: Connection, version: int) -> list[str]:
    outdated = _text.reader_version.is_distinct_from(version)
    return list(
        connection.scalars(select(_text.arxiv_id).where(_text.is_whole.is_not(None), outdated))
    )


def save_reading(connection: Connection, arxiv_id: str, reading: TextReading, version: int) -> None:
    values = {"reading": asdict(reading), "reader_version": version}
    connection.execute(update(FullTextRow).where(_text.arxiv_id == arxiv_id).values(values))


def load_readings(connection: Connection) -> dict[str, TextReading]:
    rows = connection.execute(select(_text.arxiv_id, _text.reading))
    return {row.arxiv_id: TextReading(**row.reading) for row in rows if row.reading}


def labelled_reports(connection: Connection) -> set[str]:
    return set(connection.scalars(select(PaperFindingRow.arxiv_id).filter_by(model_report=True)))


def save_reviewed_traits(connection: Connection, records: Iterable[ReviewedTraits]) -> None:
    upsert(connection, ImportedTraitsRow, map(as_row, records))


def load_reviewed_traits(connection: Connection) -> dict[str, ReviewedTraits]:
    records = load_table(connection, ReviewedTraits, ImportedTraitsRow)
    return {record.arxiv_id: record for record in records}


def save_reviewed_reports(connection: Connection, records: Iterable[ModelReport]) -> None:
    columns = ImportedReportRow.__table__.c.keys()
    rows = ({name: row[name] for name in columns} for row in map(as_row, records))
    upsert(connection, ImportedReportRow, rows)


def load_reviewed_reports(connection: Connection) -> dict[str, ModelReport]:
    rows = connection.execute(select(ImportedReportRow.__table__)).mappings()
    values = [dict(row, basis=Basis.IMPORTED) for row in rows]
    return {
        report.arxiv_id: report for report in TypeAdapter(list[ModelReport]).validate_python(values)
    }


def facts_revision(connection: Connection) -> str:
    return digest_of(
        sorted(map(tuple, connection.execute(select(_text.arxiv_id, _text.fetched_at)))),
        sorted(load_reviewed_traits(connection).items()),
        sorted(load_reviewed_reports(connection).items()),
    )


def _passages_stored(connection: Connection, arxiv_id: str) -> int:
    stored = load_full_text(connection, arxiv_id)
    return len(stored.passages) if stored else 0
