"""Citations of a paper in a framework that does not implement it."""

import datetime as dt

from pydantic import Field
from sqlalchemy import exists

from uptake.domain.findings import Evidence
from uptake.queries.base import Place, Record, columns, rows_of
from uptake.queries.framework.targets import frameworks
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ImplementationRow, MentionRow, MethodRow
from uptake.store.tables.papers import PaperRow

_mention, _paper, _method, _link = map(
    columns, (MentionRow, PaperRow, MethodRow, ImplementationRow)
)
_IMPLEMENTED = exists().where(
    _method.arxiv_id == _mention.arxiv_id,
    _link.method == _method.slug,
    _link.framework == _mention.framework,
)
_ALL = (
    rows_of(MentionRow)
    .add_columns(_paper.title)
    .outerjoin(PaperRow.__table__, _paper.arxiv_id == _mention.arxiv_id)
    .where(~_IMPLEMENTED)
    .order_by(_mention.date.desc(), _mention.arxiv_id, _mention.framework)
)


class Citation(Record):
    """A mention, which by itself implements nothing."""

    arxiv_id: str
    paper_title: str | None
    framework: str
    framework_title: str
    date: dt.date
    present: bool = Field(description="Whether the default branch still has it.")
    evidence: Place


def of_paper(snapshot: Snapshot, arxiv_id: str | None) -> list[Citation]:
    return snapshot.remember(_load_by_paper).get(arxiv_id or "", [])


def in_framework(snapshot: Snapshot, framework: str) -> list[Citation]:
    return [mention for mention in snapshot.remember(_load) if mention.framework == framework]


def _load_by_paper(snapshot: Snapshot) -> dict[str, list[Citation]]:
    by_paper: dict[str, list[Citation]] = {}
    for mention in snapshot.remember(_load):
        by_paper.setdefault(mention.arxiv_id, []).append(mention)
    return by_paper


def _load(snapshot: Snapshot) -> list[Citation]:
    tracked = frameworks(snapshot)
    return [
        Citation(
            arxiv_id=row.arxiv_id,
            paper_title=row.title,
            framework=row.framework,
            framework_title=tracked[row.framework].title,
            date=row.date,
            present=row.present,
            evidence=Place.of(Evidence(**row.evidence)),
        )
        for row in snapshot.connection.execute(_ALL).all()
        if row.framework in tracked
    ]
