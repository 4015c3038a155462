"""A paper's page, and the list of papers."""

import datetime as dt
from collections import defaultdict

from pydantic import Field
from sqlalchemy import bindparam, select

from uptake.domain.arxiv_ids import parse_id
from uptake.domain.vocabulary import PaperKind
from uptake.queries.audit.paper_traits import PaperTraits, paper_traits
from uptake.queries.base import columns
from uptake.queries.errors import NotFoundError
from uptake.queries.framework.targets import find_targets
from uptake.queries.implementation.support import supports
from uptake.queries.method import summary as methods
from uptake.queries.method.check import Named, Part
from uptake.queries.paging import Page, cut, key_after
from uptake.queries.paper import mentions
from uptake.queries.paper import summary as papers
from uptake.queries.paper.mentions import Citation
from uptake.queries.paper.summary import PaperSummary, finding, paper
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import MethodRow
from uptake.store.tables.papers import PaperNameRow

_name = columns(PaperNameRow)
_ONE = (
    papers.select_papers()
    .add_columns(paper.abstract, paper.authors, paper.categories)
    .where(paper.arxiv_id == bindparam("id"))
)
_NAMES = select(_name.name).where(_name.arxiv_id == bindparam("id")).order_by(_name.position)


class ListedPaper(PaperSummary):
    methods: list[str] = Field(description="Slugs.")


class PaperDetail(PaperSummary):
    abstract: str
    authors: str
    categories: list[str]
    names: list[str] = Field(description="The names that it coins, the main one first.")
    out_of_scope: str | None = Field(description="Why it has no method.")
    methods: list[Part]
    mentions: list[Citation]
    traits: PaperTraits | None = Field(
        description="Null unless it is a general method, or reviewed."
    )


def paper_detail(snapshot: Snapshot, spelled_id: str) -> PaperDetail:
    arxiv_id = parse_id(spelled_id)
    if arxiv_id is None:
        raise NotFoundError(f"{spelled_id} is not an arXiv id, such as 2507.18071.")
    row = snapshot.connection.execute(_ONE, {"id": arxiv_id}).mappings().first()
    if row is None:
        slugs = [method.slug for method in methods.of_papers(snapshot, [arxiv_id])]
        raise NotFoundError(
            f"The paper {arxiv_id} is not stored here. Uptake keeps papers that mention "
            "reinforcement learning or language models; `uptake sync papers` fetches new ones.",
            slugs,
        )
    summary, own = PaperSummary.of(row), methods.of_papers(snapshot, [arxiv_id])
    own.sort(key=lambda method: method.part_of is not None)
    found = supports(snapshot, own, find_targets(snapshot))
    return PaperDetail(
        **vars(summary),
        abstract=row["abstract"],
        authors=row["authors"],
        categories=row["categories"].split(),
        names=list(snapshot.connection.scalars(_NAMES, {"id": arxiv_id})),
        out_of_scope=None if own else summary.why_no_method,
        methods=[Part(**vars(Named.of(method)), frameworks=found[method.slug]) for method in own],
        mentions=mentions.of_paper(snapshot, arxiv_id),
        traits=paper_traits(snapshot, arxiv_id),
    )


def list_papers(
    snapshot: Snapshot,
    *,
    limit: int,
    cursor: str | None = None,
    in_pool: bool | None = None,
    kind: PaperKind | None = None,
    component: str | None = None,
    submitted_from: dt.date | None = None,
    submitted_to: dt.date | None = None,
) -> Page[ListedPaper]:
    """In the order of their ids."""
    query = papers.select_papers().where(paper.arxiv_id > key_after(cursor))
    for name, value in {"in_pool": in_pool, "kind": kind, "component": component}.items():
        if value is not None:
            query = query.where(finding[name] == value)
    if submitted_from:
        query = query.where(paper.submitted >= submitted_from)
    if submitted_to:
        query = query.where(paper.submitted <= submitted_to)
    result = snapshot.connection.execute(query.order_by(paper.arxiv_id).limit(limit + 1))
    rows, next_cursor = cut(list(result.mappings()), lambda row: row["arxiv_id"], limit)
    slugs = snapshot.remember(_load_slugs)
    items = [
        ListedPaper(**vars(PaperSummary.of(row)), methods=slugs.get(row["arxiv_id"], []))
        for row in rows
    ]
    return Page[ListedPaper](items=items, next_cursor=next_cursor)


def _load_slugs(snapshot: Snapshot) -> dict[str, list[str]]:
    method, slugs = columns(MethodRow), defaultdict(list)
    for arxiv_id, slug in snapshot.connection.execute(select(method.arxiv_id, method.slug)):
        slugs[arxiv_id].append(slug)
    return {arxiv_id: sorted(group) for arxiv_id, group in slugs.items()}
