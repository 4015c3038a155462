"""Store what is read from papers, and know which of them are still to be read."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, delete, exists, or_, select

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


def save_findings(connection: Connection, findings: Collection[Row], names: Iterable[Row]) -> None:
    """Replace the findings and names of one batch of papers."""
    arxiv_ids = [finding["arxiv_id"] for finding in findings]
    upsert(connection, PaperFindingRow, findings)
    connection.execute(delete(PaperNameRow).where(PaperNameRow.arxiv_id.in_(arxiv_ids)))
    insert_all(connection, PaperNameRow, names)
