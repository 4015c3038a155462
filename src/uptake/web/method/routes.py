"""The home page's table of methods, and a page per method."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from uptake.domain.vocabulary import Status, Subject
from uptake.queries.audit.cohorts import cohort_table
from uptake.queries.errors import MethodMovedError
from uptake.queries.framework.targets import find_targets
from uptake.queries.method.detail import MethodDetail, method_detail
from uptake.queries.method.matrix import MethodFilter, MethodPage, facets, list_methods
from uptake.queries.snapshot import Snapshot
from uptake.web.method.stories import story_of
from uptake.web.pages.cache import cached_page
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import link, reading, render
from uptake.web.protocol.parameters import API, FrameworkSpec, Limit, VersionParameter, example

pages, router = APIRouter(), APIRouter()


class HomeFilter(MethodFilter):
    """Long enough for every implemented method, so that the browser's own search finds them."""

    limit: Limit = 250


@pages.get("/", include_in_schema=False)
def home_page(request: Request, wanted: Annotated[HomeFilter, Query()]) -> Response:
    def build(snapshot: Snapshot) -> Response:
        targets = find_targets(snapshot, wanted.framework, wanted.version)
        return render(
            request,
            "home.html",
            snapshot,
            wanted=wanted,
            table=list_methods(snapshot, wanted),
            targets=targets,
            picker=picker(snapshot, targets[0] if wanted.framework else None),
            facets=facets(snapshot),
            cohorts=cohort_table(snapshot),
            statuses=Status,
            subjects=Subject,
        )

    return cached_page(request, build)


@pages.get("/methods/{slug}", include_in_schema=False)
def method_page(
    request: Request, slug: str, framework: FrameworkSpec = None, version: VersionParameter = None
) -> Response:
    def build(snapshot: Snapshot) -> Response:
        targets = find_targets(snapshot, framework, version)
        templates = request.app.state.templates
        try:
            story = story_of(snapshot, templates, slug, targets[0] if framework else None)
        except MethodMovedError as moved:
            return _redirect(request, "/methods", moved)
        return render(
            request, "method.html", snapshot, method=story.method, picker=story.picker, story=story
        )

    return cached_page(request, build)


@router.get(f"{API}/methods", openapi_extra=example("/methods?framework=verl&status=available"))
def get_methods(request: Request, wanted: Annotated[MethodFilter, Query()]) -> MethodPage:
    """The home page's table: methods, with their status in each framework."""
    with reading(request) as snapshot:
        return list_methods(snapshot, wanted)


@router.get(
    f"{API}/methods/{{slug}}", response_model=MethodDetail, openapi_extra=example("/methods/gspo")
)
def get_method(
    request: Request, slug: str, framework: FrameworkSpec = None, version: VersionParameter = None
) -> MethodDetail | Response:
    """A method, with settings, releases, fixes and evidence. A former slug redirects."""
    with reading(request) as snapshot:
        try:
            return method_detail(snapshot, slug, find_targets(snapshot, framework, version))
        except MethodMovedError as moved:
            return _redirect(request, f"{API}/methods", moved)


def _redirect(request: Request, folder: str, moved: MethodMovedError) -> Response:
    return RedirectResponse(link(f"{folder}/{quote(moved.slug)}", dict(request.query_params)), 301)
