"""Store what is read from papers, and know which of them are still to be read."""

import zlib
from collections.abc import Collection, Container, Iterator

from sqlalchemy import Connection, delete, exists, or_, select

from uptake.domain.papers import Paper, PaperReading
from uptake.domain.vocabulary import name_key
from uptake.store.rows import Row, insert_all, upsert
from uptake.store.tables.papers import PaperFindingRow, PaperNameRow, PaperRow
from uptake.store.tables.starter import STARTER_READER


def unread_ids(connection: Connection, reader_version: int) -> list[str]:
    """Papers that are new, changed, relabelled or were read by another version."""
    finding = PaperFindingRow
    new = select(PaperRow.arxiv_id).where(~exists().where(finding.arxiv_id == PaperRow.arxiv_id))
    # Two ranges use the index, which `!=` does not.
    stale = select(finding.arxiv_id).where(
        or_(
            finding.reader_version.between(STARTER_READER + 1, reader_version - 1),
            finding.reader_version > reader_version,
        )
    )
    return sorted([*connection.scalars(new), *connection.scalars(stale)])


def save_readings(
    connection: Connection,
    readings: Collection[tuple[Paper, PaperReading]],
    labelled: Container[str],
    version: int,
) -> None:
    """Replace the findings and names of one batch of papers. `labelled` have an imported label."""
    findings = (
        _finding_row(paper, read, paper.arxiv_id in labelled, version) for paper, read in readings
    )
    upsert(connection, PaperFindingRow, findings)
    arxiv_ids = [paper.arxiv_id for paper, _ in readings]
    connection.execute(delete(PaperNameRow).where(PaperNameRow.arxiv_id.in_(arxiv_ids)))
    names = (row for paper, read in readings for row in _name_rows(paper.arxiv_id, read))
    insert_all(connection, PaperNameRow, names)


def _finding_row(paper: Paper, reading: PaperReading, imported: bool, version: int) -> Row:
    label = reading.label
    return {
        "arxiv_id": paper.arxiv_id,
        "reader_version": version,
        "in_pool": reading.out_of_pool_reason is None,
        "out_of_pool_reason": reading.out_of_pool_reason,
        "subject": reading.subject and reading.subject.value,
        "kind": label and label.kind.value,
        "component": label and label.component,
        "model_report": label and label.model_report,
        "confidence": label and label.confidence,
        "label_is_imported": imported,
        "checksum": zlib.crc32(repr((paper, reading, imported)).encode()),
    }


def _name_rows(arxiv_id: str, reading: PaperReading) -> Iterator[Row]:
    for position, coined in enumerate(reading.names):
        yield {
            "arxiv_id": arxiv_id,
            "position": position,
            "key": name_key(coined.name),
            "name": coined.name,
            "expansion": coined.expansion,
        }
