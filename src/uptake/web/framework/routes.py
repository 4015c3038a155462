"""The list of frameworks, and a page for each, which can be viewed at a release."""

from fastapi import APIRouter, Request, Response

from uptake.queries.framework.detail import (
    FrameworkDetail,
    ListedFramework,
    framework_detail,
    list_frameworks,
)
from uptake.queries.framework.targets import find_target
from uptake.queries.paging import Page
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.cache import cached_page
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.parameters import API, VersionParameter, example

router = APIRouter()


@router.get("/frameworks", include_in_schema=False)
def frameworks_page(request: Request) -> Response:
    with reading(request) as snapshot:
        return render(request, "frameworks.html", snapshot, frameworks=list_frameworks(snapshot))


@router.get("/frameworks/{name:path}", include_in_schema=False)
def framework_page(request: Request, name: str, version: VersionParameter = None) -> Response:
    def build(snapshot: Snapshot) -> Response:
        target = find_target(snapshot, name, version)
        return render(
            request,
            "framework.html",
            snapshot,
            framework=framework_detail(snapshot, target),
            picker=picker(snapshot, target),
        )

    return cached_page(request, build)


@router.get(f"{API}/frameworks", openapi_extra=example("/frameworks"))
def get_frameworks(request: Request) -> Page[ListedFramework]:
    """The tracked frameworks, all on one page."""
    with reading(request) as snapshot:
        return Page[ListedFramework](items=list_frameworks(snapshot), next_cursor=None)


@router.get(
    f"{API}/frameworks/{{name:path}}", openapi_extra=example("/frameworks/verl?version=0.6.1")
)
def get_framework(request: Request, name: str, version: VersionParameter = None) -> FrameworkDetail:
    """A framework's methods, on its default branch or at a release, and what each release added."""
    with reading(request) as snapshot:
        return framework_detail(snapshot, find_target(snapshot, name, version))
