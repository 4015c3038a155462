"""Advisories in the API. Pages show them with their framework, method or config."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from uptake.queries.advisory.listing import AdvisoryFilter, ListedAdvisory, list_advisories
from uptake.queries.paging import Page
from uptake.web.pages.rendering import reading
from uptake.web.protocol.parameters import API, example

router = APIRouter()


@router.get(f"{API}/advisories", openapi_extra=example("/advisories?framework=verl@0.6.1"))
def get_advisories(
    request: Request, wanted: Annotated[AdvisoryFilter, Query()]
) -> Page[ListedAdvisory]:
    """Commits that changed what a run learns, as `uptake export advisories` prints."""
    with reading(request) as snapshot:
        return list_advisories(snapshot, wanted)
