"""What the matcher would not decide."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from uptake.queries.framework.targets import find_target
from uptake.queries.instance.review import ReviewFilter, ReviewPage, review_queue
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.parameters import API, example

router = APIRouter()


@router.get("/review", include_in_schema=False)
def review_page(request: Request, wanted: Annotated[ReviewFilter, Query()]) -> Response:
    with reading(request) as snapshot:
        target = find_target(snapshot, wanted.framework) if wanted.framework else None
        return render(
            request,
            "review.html",
            snapshot,
            wanted=wanted,
            queue=review_queue(snapshot, wanted),
            picker=picker(snapshot, target),
        )


@router.get(f"{API}/review", openapi_extra=example("/review?framework=verl"))
def get_review_queue(request: Request, wanted: Annotated[ReviewFilter, Query()]) -> ReviewPage:
    """Options with no method, and ambiguous names, with the catalog lines to settle them."""
    with reading(request) as snapshot:
        return review_queue(snapshot, wanted)
