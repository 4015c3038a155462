"""Stored papers, and what was read from them."""

import datetime as dt
from collections.abc import Collection
from typing import Any

from pydantic import Field
from sqlalchemy import Select, bindparam, select

from uptake.domain.arxiv_ids import abstract_url
from uptake.domain.vocabulary import PaperKind
from uptake.queries.base import Record, columns
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.papers import PaperFindingRow, PaperRow

paper, finding = columns(PaperRow), columns(PaperFindingRow)

_KINDS_WITHOUT_METHOD = {
    PaperKind.APPLICATION: "It applies existing RL",
    PaperKind.ANALYSIS: "It is a study",
    PaperKind.SYSTEMS: "It is about throughput or architecture",
    PaperKind.OTHER: "It is a survey, a benchmark or other work",
}


class PaperSummary(Record):
    arxiv_id: str
    title: str
    submitted: dt.date
    url: str
    in_pool: bool
    out_of_pool_reason: str | None
    kind: PaperKind | None
    confidence: float | None = Field(default=None, description="Of `kind`, from 0 to 1.")
    component: str | None
    model_report: bool | None
    label_is_imported: bool
    withdrawn_on: dt.date | None = Field(
        default=None, description="When it was withdrawn from arXiv."
    )

    @classmethod
    def of(cls, row: Any) -> "PaperSummary":
        # A paper stored since the last analysis has no findings yet.
        flags = {name: bool(row[name]) for name in ("in_pool", "label_is_imported")}
        return cls(**{**row, **flags}, url=abstract_url(row["arxiv_id"]))

    @property
    def why_no_method(self) -> str:
        if self.out_of_pool_reason:
            reason = self.out_of_pool_reason.rstrip(".")
            return f"It is outside the pool that we screen: {reason[:1].lower()}{reason[1:]}."
        if not self.in_pool:
            return "It has not been analysed yet."
        if self.kind in _KINDS_WITHOUT_METHOD:
            return f"{_KINDS_WITHOUT_METHOD[self.kind]}, and offers no new training method."
        return "We found no training method in its title or abstract."


def select_papers() -> Select[Any]:
    read = [column for column in finding if column.name != "arxiv_id"]
    return select(
        paper.id, paper.arxiv_id, paper.title, paper.submitted, paper.withdrawn_on, *read
    ).outerjoin_from(
        PaperRow.__table__, PaperFindingRow.__table__, finding.arxiv_id == paper.arxiv_id
    )


_BY_ID = select_papers().where(paper.arxiv_id.in_(bindparam("ids"))).order_by(paper.arxiv_id)
_TITLES = select(paper.arxiv_id, paper.title).where(paper.id.in_(bindparam("ids")))


def by_id(snapshot: Snapshot, arxiv_ids: Collection[str]) -> list[PaperSummary]:
    if not arxiv_ids:
        return []
    rows = snapshot.connection.execute(_BY_ID, {"ids": list(arxiv_ids)}).mappings()
    return [PaperSummary.of(row) for row in rows]


def titles(snapshot: Snapshot, row_ids: list[int]) -> dict[str, str]:
    """Titles by arXiv id, for the row ids that full-text search gives."""
    rows = snapshot.connection.execute(_TITLES, {"ids": row_ids}).all() if row_ids else []
    return {arxiv_id: title for arxiv_id, title in rows}  # noqa: C416
