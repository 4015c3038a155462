"""A page per paper, and the list of papers."""

import datetime as dt
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from uptake.domain.vocabulary import PaperKind
from uptake.queries.paging import DEFAULT_LIMIT, Page
from uptake.queries.paper.detail import ListedPaper, PaperDetail, list_papers, paper_detail
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.parameters import API, Cursor, Limit, example

router = APIRouter()
Day = Annotated[dt.date | None, Query(description="The day of version 1, inclusive.")]


@router.get("/papers/{arxiv_id:path}", include_in_schema=False)
def paper_page(request: Request, arxiv_id: str) -> Response:
    with reading(request) as snapshot:
        paper = paper_detail(snapshot, arxiv_id)
        if paper.arxiv_id != arxiv_id:
            return RedirectResponse(f"/papers/{paper.arxiv_id}", 301)
        return render(request, "paper.html", snapshot, paper=paper)


@router.get(f"{API}/papers", openapi_extra=example("/papers?kind=general_method&limit=10"))
def get_papers(
    request: Request,
    in_pool: Annotated[bool | None, Query(description="Whether the audit counts it.")] = None,
    kind: Annotated[PaperKind | None, Query(description="Its main contribution.")] = None,
    component: Annotated[str | None, Query(description="The part of training it changes.")] = None,
    submitted_from: Day = None,
    submitted_to: Day = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[ListedPaper]:
    """Stored papers, in the order of their ids."""
    with reading(request) as snapshot:
        return list_papers(
            snapshot,
            in_pool=in_pool,
            kind=kind,
            component=component,
            submitted_from=submitted_from,
            submitted_to=submitted_to,
            cursor=cursor,
            limit=limit,
        )


@router.get(f"{API}/papers/{{arxiv_id:path}}", openapi_extra=example("/papers/2507.18071"))
def get_paper(request: Request, arxiv_id: str) -> PaperDetail:
    """A paper with its labels and methods, or the reason that it has none."""
    with reading(request) as snapshot:
        return paper_detail(snapshot, arxiv_id)
