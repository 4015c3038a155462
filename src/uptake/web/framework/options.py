"""Every key of a framework, at any version."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from uptake.queries.framework.real_versions import find_real_target
from uptake.queries.option.listing import KeyListing, list_keys
from uptake.queries.paging import DEFAULT_LIMIT
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.cache import cached_page
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.parameters import API, Cursor, EntryParameter, VersionParameter, example

router = APIRouter()
KeyWords = Annotated[str, Query(max_length=400, description="Only keys that hold these words.")]


@router.get("/frameworks/{name:path}/options", include_in_schema=False)
def options_page(
    request: Request,
    name: str,
    version: VersionParameter = None,
    q: KeyWords = "",
    entry: EntryParameter = None,
    cursor: Cursor = None,
) -> Response:
    def build(snapshot: Snapshot) -> Response:
        target = find_real_target(snapshot, name, version)
        listing = list_keys(snapshot, target, q, entry, cursor, DEFAULT_LIMIT)
        return render(
            request, "options.html", snapshot, listing=listing, picker=picker(snapshot, target)
        )

    return cached_page(request, build)


@router.get(
    f"{API}/frameworks/{{name:path}}/options",
    openapi_extra=example("/frameworks/verl/options?version=0.6.1&q=clip_ratio"),
)
def get_options(
    request: Request,
    name: str,
    version: VersionParameter = None,
    q: KeyWords = "",
    entry: EntryParameter = None,
    cursor: Cursor = None,
    limit: Annotated[int | None, Query(ge=1, description="Keys on a page. Default: all.")] = None,
) -> KeyListing:
    """Every key of a version, each with its history. As `uptake options --json` prints."""
    with reading(request) as snapshot:
        return list_keys(
            snapshot, find_real_target(snapshot, name, version), q, entry, cursor, limit
        )
