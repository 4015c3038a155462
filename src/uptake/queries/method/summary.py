"""Methods themselves, apart from any framework."""

import datetime as dt
from collections.abc import Collection
from typing import Any

from pydantic import Field
from sqlalchemy import Select, bindparam, func, select

from uptake.domain.usage import Difference
from uptake.domain.vocabulary import Origin, Status, Subject
from uptake.queries.base import Record, columns
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ImplementationRow, MethodRow
from uptake.store.tables.ledger import SlugRow
from uptake.store.tables.papers import PaperFindingRow, PaperRow

MAX_REDIRECTS = 10


class MethodSummary(Record):
    slug: str
    name: str
    expansion: str | None
    summary: str | None
    aliases: list[str]
    subject: Subject
    origin: Origin
    published: dt.date | None
    arxiv_id: str | None
    paper_title: str | None
    withdrawn_on: dt.date | None = Field(
        default=None, description="When its paper was withdrawn from arXiv."
    )
    url: str | None = Field(description="The source, where that is not a paper.")
    component: str | None = Field(description="The part of training that its paper changes.")
    part_of: str | None
    failures: list[str]
    differences: list[Difference]
    often_unnamed: bool = Field(default=False, description="It gets built in, with no option.")
    implemented_in: int = Field(
        description="How many frameworks have it whole on the default branch."
    )

    @property
    def description(self) -> str | None:
        texts = (self.expansion, self.summary, self.paper_title)
        found = next((text for text in texts if text and text.lower() != self.name.lower()), None)
        return found and found.removeprefix(f"{self.name}: ").replace("`", "")


def _select() -> Select[Any]:
    method, paper, finding, link = map(
        columns, (MethodRow, PaperRow, PaperFindingRow, ImplementationRow)
    )
    count = select(func.count()).where(
        link.method == method.slug, link.status != Status.REMOVED, link.is_whole
    )
    return (
        select(
            MethodRow.__table__,
            paper.title.label("paper_title"),
            paper.withdrawn_on,
            finding.component,
            count.scalar_subquery().label("implemented_in"),
        )
        .outerjoin(PaperRow.__table__, paper.arxiv_id == method.arxiv_id)
        .outerjoin(PaperFindingRow.__table__, finding.arxiv_id == method.arxiv_id)
    )


_ALL = _select()
_BY_SLUG = _ALL.where(columns(MethodRow).slug.in_(bindparam("slugs")))
_BY_PAPER = _ALL.where(columns(MethodRow).arxiv_id.in_(bindparam("ids")))
_REDIRECT = select(columns(SlugRow).redirects_to).where(columns(SlugRow).slug == bindparam("slug"))


def by_slug(snapshot: Snapshot, slugs: Collection[str]) -> list[MethodSummary]:
    """The most widely implemented first, as in every list here."""
    return _load(snapshot, _BY_SLUG, slugs=list(slugs)) if slugs else []


def of_papers(snapshot: Snapshot, arxiv_ids: Collection[str]) -> list[MethodSummary]:
    return _load(snapshot, _BY_PAPER, ids=list(arxiv_ids)) if arxiv_ids else []


def every_method(snapshot: Snapshot) -> dict[str, MethodSummary]:
    return snapshot.remember(_load_all)


def parts_of(snapshot: Snapshot, slug: str) -> list[MethodSummary]:
    return snapshot.remember(_load_parts).get(slug, [])


def composite_slugs(snapshot: Snapshot) -> Collection[str]:
    return snapshot.remember(_load_parts).keys()


def current_slug(snapshot: Snapshot, slug: str) -> str:
    """Where a slug leads after any merges and renames."""
    for _ in range(MAX_REDIRECTS):
        if not (following := snapshot.connection.scalar(_REDIRECT, {"slug": slug})):
            break
        slug = following
    return slug


def prominence(method: MethodSummary) -> tuple[int, bool, str]:
    return -method.implemented_in, method.origin == Origin.DISCOVERY, method.slug


def _load(snapshot: Snapshot, query: Select[Any], **values: Any) -> list[MethodSummary]:
    rows = snapshot.connection.execute(query, values).mappings()
    return sorted((MethodSummary(**row) for row in rows), key=prominence)


def _load_all(snapshot: Snapshot) -> dict[str, MethodSummary]:
    return {method.slug: method for method in _load(snapshot, _ALL)}


def _load_parts(snapshot: Snapshot) -> dict[str, list[MethodSummary]]:
    parts: dict[str, list[MethodSummary]] = {}
    for part in _load(snapshot, _ALL.where(columns(MethodRow).part_of.is_not(None))):
        parts.setdefault(part.part_of or "", []).append(part)
    return parts
