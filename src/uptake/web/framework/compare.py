"""Compare two frameworks, or two releases of one."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from uptake.queries.framework.compare import Comparison, compare
from uptake.queries.framework.real_versions import find_real_target
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.lanes import costly
from uptake.web.protocol.parameters import API, EntryParameter, VersionParameter, example

router = APIRouter()


@router.get("/compare", include_in_schema=False)
@costly
def compare_page(
    request: Request,
    source: Annotated[str | None, Query(alias="from")] = None,
    to: str | None = None,
    from_version: VersionParameter = None,
    to_version: VersionParameter = None,
    entry: EntryParameter = None,
) -> Response:
    with reading(request) as snapshot:
        before = find_real_target(snapshot, source, from_version) if source else None
        after = find_real_target(snapshot, to, to_version) if to else None
        return render(
            request,
            "compare.html",
            snapshot,
            pickers=(picker(snapshot, before), picker(snapshot, after)),
            comparison=compare(snapshot, before, after, entry) if before and after else None,
        )


@router.get(f"{API}/compare", openapi_extra=example("/compare?from=verl@0.6.1&to=trl"))
@costly
def compare_frameworks(
    request: Request,
    source: Annotated[str, Query(alias="from", description="`F` or `F@VERSION`.")],
    to: Annotated[str, Query(description="`F` or `F@VERSION`.")],
    entry: EntryParameter = None,
) -> Comparison:
    """The methods gained, lost and respelled by a move, and the keys that an upgrade changes."""
    with reading(request) as snapshot:
        sides = find_real_target(snapshot, source), find_real_target(snapshot, to)
        return compare(snapshot, *sides, entry)
