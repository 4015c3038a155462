"""What changed: the page, its JSON, and the Atom feeds."""

import datetime as dt
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from uptake.domain.changes import ChangeKind
from uptake.queries.errors import MethodMovedError
from uptake.queries.framework.targets import find_target
from uptake.queries.instance.changes import (
    ChangeFilter,
    ChangePage,
    failure_titles,
    latest_news,
    list_changes,
)
from uptake.queries.method.detail import find_method
from uptake.queries.method.summary import current_slug
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.cache import cached_page
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import link, reading, render, site_url
from uptake.web.pages.xml_documents import xml_response
from uptake.web.protocol.parameters import API, example

router = APIRouter()
_FEED_FILTERS = {"method", "framework", "failure", "kind"}


@router.get("/changes", include_in_schema=False)
def changes_page(request: Request, wanted: Annotated[ChangeFilter, Query()]) -> Response:
    def build(snapshot: Snapshot) -> Response:
        page = list_changes(snapshot, wanted)
        target = find_target(snapshot, wanted.framework) if wanted.framework else None
        return render(
            request,
            "changes/page.html",
            snapshot,
            wanted=wanted,
            page=page,
            topic=_topic(snapshot, wanted),
            feed=link("/feed.atom", wanted.model_dump(include=_FEED_FILTERS)),
            picker=picker(snapshot, target),
            failures=failure_titles(snapshot).items(),
            kinds=ChangeKind,
        )

    return cached_page(request, build)


@router.get(f"{API}/changes", openapi_extra=example("/changes?since=2026-01-01"))
def get_changes(request: Request, wanted: Annotated[ChangeFilter, Query()]) -> ChangePage:
    """Landings, releases, removals and proposals. Poll it with `since`."""
    with reading(request) as snapshot:
        return list_changes(snapshot, wanted)


@router.get("/feed.atom", include_in_schema=False)
def feed(request: Request, wanted: Annotated[ChangeFilter, Query()]) -> Response:
    return _feed(request, **wanted.model_dump(exclude={"cursor", "limit"}))


@router.get("/methods/{slug}/feed.atom", include_in_schema=False)
def method_feed(request: Request, slug: str, framework: str | None = None) -> Response:
    with reading(request) as snapshot:
        try:
            find_method(snapshot, slug)
        except MethodMovedError as moved:
            return RedirectResponse(
                link(f"/methods/{quote(moved.slug)}/feed.atom", framework=framework), 301
            )
    return _feed(request, method=slug, framework=framework)


@router.get("/frameworks/{name:path}/feed.atom", include_in_schema=False)
def framework_feed(request: Request, name: str) -> Response:
    return _feed(request, framework=name)


@router.get("/failures/{slug}/feed.atom", include_in_schema=False)
def failure_feed(request: Request, slug: str) -> Response:
    return _feed(request, failure=slug)


def _feed(request: Request, **filters: object) -> Response:
    wanted, site = ChangeFilter.model_validate(filters), site_url(request)
    with reading(request) as snapshot:
        entries, topic = latest_news(snapshot, wanted), _topic(snapshot, wanted)
    return xml_response(
        request,
        "changes/feed.xml",
        "application/atom+xml",
        site=site,
        topic=topic,
        address=str(request.url),
        feed_id=site + link("/feed.atom", filters),
        page=site + link("/changes", filters),
        # A constant, so that an empty feed keeps its ETag.
        updated=entries[0].updated_at if entries else dt.datetime.fromtimestamp(0, dt.UTC),
        entries=entries,
    )


def _topic(snapshot: Snapshot, wanted: ChangeFilter) -> str:
    """Such as "Changes to GSPO in verl". The filter's values have been checked."""
    words = ["Changes"]
    if wanted.method:
        words += ["to", find_method(snapshot, current_slug(snapshot, wanted.method.lower())).name]
    elif wanted.failure:
        words += ["to methods for", f"“{failure_titles(snapshot)[wanted.failure]}”"]
    if wanted.framework:
        words += ["in", find_target(snapshot, wanted.framework).label]
    return " ".join(words)
