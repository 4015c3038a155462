"""A method's badge, for a paper's README."""

import math
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from uptake.domain.vocabulary import Status
from uptake.queries.errors import MethodMovedError
from uptake.queries.method.badges import method_badge
from uptake.web.pages.rendering import link, reading
from uptake.web.pages.xml_documents import xml_response
from uptake.web.protocol.parameters import FrameworkSpec, VersionParameter

router = APIRouter()

_COLOURS = {
    Status.AVAILABLE: "#0b6b57",
    Status.UNRELEASED: "#8a5a00",
    Status.PROPOSED: "#1d4b99",
    Status.REMOVED: "#9a2419",
    Status.DECLINED: "#9a2419",
    Status.ABSENT: "#666d69",
    Status.UNKNOWN: "#573f96",
}


@router.get("/methods/{slug}/badge.svg", include_in_schema=False)
def badge(
    request: Request, slug: str, framework: FrameworkSpec = None, version: VersionParameter = None
) -> Response:
    with reading(request) as snapshot:
        try:
            found = method_badge(snapshot, slug, framework, version)
        except MethodMovedError as moved:
            path = f"/methods/{quote(moved.slug)}/badge.svg"
            return RedirectResponse(link(path, framework=framework, version=version), 301)
    response = xml_response(
        request,
        "changes/badge.svg",
        "image/svg+xml",
        badge=found,
        colour=_COLOURS[found.status],
        left=_width(found.label),
        right=_width(found.message),
    )
    response.headers["Cache-Control"] = "max-age=3600"
    return response


def _width(text: str) -> int:
    """Roughly, in pixels of 11-pixel Verdana. The image fits its text to this in any font."""
    return math.ceil(sum(map(_character_width, text)))


def _character_width(character: str) -> float:
    if character in " .,:;'|!()-fijlrtI":
        return 4.0
    if character in "mwMW" or not character.isascii():
        return 10.0
    return 7.7 if character.isupper() else 6.7
