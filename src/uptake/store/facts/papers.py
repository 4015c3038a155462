"""Store papers and imported labels, and load what the matcher knows of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, exists, func, or_, select, update

from uptake.domain.papers import CoinedName, ImportedLabel, Paper, PaperProfile
from uptake.domain.vocabulary import PaperKind, Subject
from uptake.store.records import load_records
from uptake.store.rows import Row, as_row, batches, upsert
from uptake.store.tables.papers import ImportedLabelRow, PaperFindingRow, PaperNameRow, PaperRow
from uptake.store.tables.starter import STARTER_READER

_NO_READER = 0
# The rows that stand in for starter papers are for pages. No step takes one for a paper.
_IS_OWN = PaperFindingRow.reader_version.is_distinct_from(STARTER_READER)
_IS_HELD = ~exists().where(
    PaperFindingRow.arxiv_id == PaperRow.arxiv_id, PaperFindingRow.reader_version == STARTER_READER
)


def stored_ids(connection: Connection, arxiv_ids: Iterable[str]) -> set[str]:
    return {
        arxiv_id
        for batch in batches(arxiv_ids)
        for arxiv_id in connection.scalars(
            select(PaperRow.arxiv_id).where(PaperRow.arxiv_id.in_(batch), _IS_HELD)
        )
    }


def load_papers(
    connection: Connection, arxiv_ids: Iterable[str], *, lock: bool = False
) -> dict[str, Paper]:
    """The stored ones among `arxiv_ids`. `lock` keeps other writers off them until the commit."""
    papers = {}
    for batch in batches(arxiv_ids):
        query = select(
            PaperRow.arxiv_id, PaperRow.title, PaperRow.abstract, PaperRow.submitted,
            PaperRow.authors, PaperRow.categories, PaperRow.comments, PaperRow.withdrawn_on,
        ).where(PaperRow.arxiv_id.in_(batch), _IS_HELD)  # fmt: skip
        if lock:
            query = query.order_by(PaperRow.arxiv_id).with_for_update()
        for row in connection.execute(query).mappings():
            papers[row["arxiv_id"]] = Paper(
                **{**row, "categories": tuple(row["categories"].split())}
            )
    return papers


def save_papers(connection: Connection, papers: Collection[Paper]) -> None:
    """Insert or replace papers. What was read from them stands until they are read again."""
    ordered = sorted(papers, key=lambda paper: paper.arxiv_id)
    upsert(connection, PaperRow, map(_paper_row, ordered), key=["arxiv_id"])
    _mark_unread(connection, [paper.arxiv_id for paper in ordered])


def speaking_of_withdrawal(connection: Connection) -> list[str]:
    """Papers that pass for live, though their comments may say otherwise."""
    unsettled = PaperRow.withdrawn_on.is_(None) & ~PaperRow.withdrawal_asked
    query = select(PaperRow.arxiv_id).where(unsettled, PaperRow.comments.icontains("withdr"))
    return list(connection.scalars(query))


def mark_withdrawal_asked(connection: Connection, arxiv_id: str) -> None:
    connection.execute(update(PaperRow).filter_by(arxiv_id=arxiv_id).values(withdrawal_asked=True))


def load_labels(connection: Connection, arxiv_ids: Iterable[str]) -> dict[str, ImportedLabel]:
    query = select(ImportedLabelRow.__table__)
    queries = (query.where(ImportedLabelRow.arxiv_id.in_(batch)) for batch in batches(arxiv_ids))
    labels = (
        label for query in queries for label in load_records(connection, ImportedLabel, query)
    )
    return {label.arxiv_id: label for label in labels}


def save_labels(connection: Connection, labels: Collection[ImportedLabel]) -> None:
    # Waits for a reader that is at work on these papers, whose result would hide the new labels.
    held = load_papers(connection, sorted(label.arxiv_id for label in labels), lock=True)
    upsert(connection, ImportedLabelRow, map(as_row, labels))
    _mark_unread(connection, held)


def load_profiles(
    connection: Connection, wanted: Collection[str], *, with_starter: bool = False
) -> list[PaperProfile]:
    """Every paper that has a subject, coins a name or is wanted, in order of id."""
    names: dict[str, list[CoinedName]] = defaultdict(list)
    coined = select(PaperNameRow.arxiv_id, PaperNameRow.name, PaperNameRow.expansion)
    for arxiv_id, name, expansion in connection.execute(
        coined.order_by(PaperNameRow.arxiv_id, PaperNameRow.position)
    ).all():
        names[arxiv_id].append(CoinedName(name, expansion))

    finding = PaperFindingRow
    query = select(
        PaperRow.arxiv_id, PaperRow.title, PaperRow.submitted, PaperRow.authors,
        finding.in_pool, finding.subject, finding.kind,
    ).outerjoin(finding, finding.arxiv_id == PaperRow.arxiv_id)  # fmt: skip
    query = query if with_starter else query.where(_IS_OWN)
    notable = or_(finding.subject.is_not(None), finding.arxiv_id.in_(select(PaperNameRow.arxiv_id)))
    rows = {row[0]: row for row in connection.execute(query.where(notable)).all()}
    for batch in batches(set(wanted) - rows.keys()):
        rows |= {r[0]: r for r in connection.execute(query.where(PaperRow.arxiv_id.in_(batch)))}
    return [_profile(rows[arxiv_id], names.get(arxiv_id, ())) for arxiv_id in sorted(rows)]


def papers_revision(connection: Connection) -> str:
    """Changes whenever a paper's finding does, and is equal for equal findings."""
    count, total = connection.execute(
        select(func.count(), func.sum(PaperFindingRow.checksum)).where(_IS_OWN)
    ).one()
    return f"{count}-{total or 0}"


def _profile(row: Sequence[Any], names: Sequence[CoinedName]) -> PaperProfile:
    arxiv_id, title, submitted, authors, in_pool, subject, kind = row
    return PaperProfile(
        arxiv_id=arxiv_id,
        title=title,
        submitted=submitted,
        authors=authors,
        in_pool=bool(in_pool),
        subject=Subject(subject) if subject else None,
        kind=PaperKind(kind) if kind else None,
        names=tuple(names),
    )


def _paper_row(paper: Paper) -> Row:
    return {
        "arxiv_id": paper.arxiv_id,
        "title": paper.title,
        "abstract": paper.abstract,
        "submitted": paper.submitted,
        "authors": paper.authors,
        "categories": " ".join(paper.categories),
        "comments": paper.comments,
        "withdrawn_on": paper.withdrawn_on,
    }


def _mark_unread(connection: Connection, arxiv_ids: Iterable[str]) -> None:
    for batch in batches(arxiv_ids):
        stale = update(PaperFindingRow).where(PaperFindingRow.arxiv_id.in_(batch))
        connection.execute(stale.values(reader_version=_NO_READER))
