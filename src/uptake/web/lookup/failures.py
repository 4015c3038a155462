"""The list of training failures, and a page for each, which can be viewed for one framework."""

from fastapi import APIRouter, Request, Response

from uptake.queries.failure.detail import (
    FailureDetail,
    ListedFailure,
    failure_detail,
    list_failures,
)
from uptake.queries.framework.targets import find_targets
from uptake.queries.paging import Page
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.cache import cached_page
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.parameters import API, FrameworkSpec, VersionParameter, example

router = APIRouter()


@router.get("/failures", include_in_schema=False)
def failures_page(request: Request) -> Response:
    with reading(request) as snapshot:
        return render(request, "failures.html", snapshot, failures=list_failures(snapshot))


@router.get("/failures/{slug}", include_in_schema=False)
def failure_page(
    request: Request, slug: str, framework: FrameworkSpec = None, version: VersionParameter = None
) -> Response:
    def build(snapshot: Snapshot) -> Response:
        targets = find_targets(snapshot, framework, version)
        return render(
            request,
            "failure.html",
            snapshot,
            failure=failure_detail(snapshot, slug, targets),
            targets=targets,
            picker=picker(snapshot, targets[0] if framework else None),
        )

    return cached_page(request, build)


@router.get(f"{API}/failures", openapi_extra=example("/failures"))
def get_failures(request: Request) -> Page[ListedFailure]:
    """The catalog of training failures, all on one page."""
    with reading(request) as snapshot:
        return Page[ListedFailure](items=list_failures(snapshot), next_cursor=None)


@router.get(
    f"{API}/failures/{{slug}}", openapi_extra=example("/failures/entropy_collapse?framework=verl")
)
def get_failure(
    request: Request, slug: str, framework: FrameworkSpec = None, version: VersionParameter = None
) -> FailureDetail:
    """The methods that claim to address a failure, unmerged papers, and users' reports."""
    with reading(request) as snapshot:
        return failure_detail(snapshot, slug, find_targets(snapshot, framework, version))
