"""Put starter findings into the tables that pages read, and take them out again."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, select

from uptake.domain.starter import StarterPaper, StarterShare
from uptake.domain.vocabulary import name_key
from uptake.store.findings.failures import add_readings, forget_readings
from uptake.store.rows import Row, as_row, batches, insert_all, insert_on_conflict, replace_all
from uptake.store.tables.base import Base
from uptake.store.tables.papers import PaperFindingRow, PaperNameRow, PaperRow
from uptake.store.tables.sources import SourceStateRow
from uptake.store.tables.starter import (
    STARTER_PAPER_IDS,
    STARTER_READER,
    OwnImplementationRow,
    StarterBlindSpotRow,
    StarterPartRow,
)

_NO_TEXT = {"abstract": "", "authors": "", "categories": ""}


def own_paper_ids(connection: Connection) -> set[str]:
    query = select(PaperRow.arxiv_id).where(PaperRow.arxiv_id.not_in(STARTER_PAPER_IDS))
    return set(connection.scalars(query))


def has_harvested(connection: Connection) -> bool:
    query = select(SourceStateRow.succeeded_at).filter_by(source="papers", scope="")
    return connection.scalar(query) is not None


def replace_papers(connection: Connection, papers: Sequence[StarterPaper]) -> None:
    """Touches only those that differ, and never a paper that the instance holds itself."""
    wanted = {paper.profile.arxiv_id: (paper, zlib.crc32(repr(paper).encode())) for paper in papers}
    query = select(PaperFindingRow.arxiv_id, PaperFindingRow.checksum)
    outdated = []
    for arxiv_id, checksum in connection.execute(query.filter_by(reader_version=STARTER_READER)):
        if arxiv_id in wanted and wanted[arxiv_id][1] == checksum:
            del wanted[arxiv_id]
        else:
            outdated.append(arxiv_id)
    for batch in batches(outdated):
        _remove_papers(connection, batch)
    for arxiv_ids in batches(wanted):
        _add_papers(connection, {arxiv_id: wanted[arxiv_id] for arxiv_id in arxiv_ids})


def _remove_papers(connection: Connection, arxiv_ids: list[str]) -> None:
    # The real paper may arrive while this runs.
    blank = delete(PaperRow).where(PaperRow.arxiv_id.in_(arxiv_ids)).filter_by(**_NO_TEXT)
    gone = list(connection.scalars(blank.returning(PaperRow.arxiv_id)))
    for model in (PaperFindingRow, PaperNameRow):
        connection.execute(delete(model).where(model.arxiv_id.in_(gone)))
    forget_readings(connection, gone)


def _add_papers(connection: Connection, papers: Mapping[str, tuple[StarterPaper, int]]) -> None:
    rows = [
        {"arxiv_id": key, "title": paper.profile.title, "submitted": paper.profile.submitted}
        | _NO_TEXT
        for key, (paper, _) in papers.items()
    ]
    statement = _insert_missing(connection, PaperRow).returning(PaperRow.arxiv_id)
    added = {key: papers[key][0] for key in connection.scalars(statement, rows)}
    insert_all(connection, PaperFindingRow, (_finding_row(*papers[key]) for key in added))
    names = (
        {"arxiv_id": key, "position": position, "key": name_key(coined.name)}
        | {"name": coined.name, "expansion": coined.expansion}
        for key, paper in added.items()
        for position, coined in enumerate(paper.profile.names)
    )
    insert_all(connection, PaperNameRow, names)
    # No text has this digest, so the real paper's failures are read when it comes.
    failures = {key: paper.failures for key, paper in added.items() if paper.failures}
    add_readings(connection, dict.fromkeys(failures, "starter"), failures)


def _finding_row(paper: StarterPaper, checksum: int) -> Row:
    profile = paper.profile
    return {
        "arxiv_id": profile.arxiv_id,
        "reader_version": STARTER_READER,
        "in_pool": profile.in_pool,
        "out_of_pool_reason": paper.out_of_pool_reason,
        "subject": profile.subject,
        "kind": profile.kind,
        "component": paper.component,
        "model_report": paper.model_report,
        "label_is_imported": paper.label_is_imported,
        "confidence": paper.confidence,
        "checksum": checksum,
    }


def save_share(connection: Connection, share: StarterShare) -> None:
    parts, own = share.parts, share.own
    rows = ({"source": key[0], "scope": key[1], "as_of": day} for key, day in parts.items())
    replace_all(connection, StarterPartRow, rows)
    replace_all(connection, StarterBlindSpotRow, ({"method": slug} for slug in share.blind_spots))
    named = {
        method.slug: {"name": method.name, "arxiv_id": method.arxiv_id} for method in own.methods
    }
    records = (
        {"method": found.method, "framework": found.framework}
        | {"record": as_row(found) | named[found.method] | {"date": found.date.isoformat()}}
        for found in own.implementations
    )
    replace_all(connection, OwnImplementationRow, records)


def _insert_missing(connection: Connection, model: type[Base]) -> Any:
    return insert_on_conflict(connection, model).on_conflict_do_nothing()
