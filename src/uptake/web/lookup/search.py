"""Search, and suggestions while typing."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from uptake.queries.lookup.search import (
    DEFAULT_RESULTS,
    MAX_RESULTS,
    SearchResults,
    Suggestion,
    search,
    suggest,
)
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.parameters import API, example

router = APIRouter()
SearchTerms = Annotated[
    str, Query(description="A name, alias, option, arXiv id or link, or any words.")
]
Results = Annotated[
    int, Query(ge=1, le=MAX_RESULTS, description="Of keys, methods and papers each.")
]


@router.get("/search", include_in_schema=False)
def search_page(
    request: Request, q: SearchTerms = "", limit: Results = DEFAULT_RESULTS
) -> Response:
    with reading(request) as snapshot:
        found = search(snapshot, q, limit)
        more = limit < MAX_RESULTS and limit in (
            len(found.methods),
            len(found.papers),
            len(found.keys),
        )
        return render(request, "search.html", snapshot, found=found, more=more and MAX_RESULTS)


@router.get(f"{API}/search", openapi_extra=example("/search?q=sequence+policy"))
def search_everything(
    request: Request, q: SearchTerms = "", limit: Results = DEFAULT_RESULTS
) -> SearchResults:
    """What the query names exactly, then the methods and papers that hold its words."""
    with reading(request) as snapshot:
        return search(snapshot, q, limit)


@router.get(f"{API}/suggest", openapi_extra=example("/suggest?q=gsp"))
def suggest_names(request: Request, q: SearchTerms = "") -> list[Suggestion]:
    """Up to eight completions of a name that is partly typed or misspelled."""
    with reading(request) as snapshot:
        return suggest(snapshot, q)
