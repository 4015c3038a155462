"""Implementations as flat rows, and whole tables to download."""

from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import StreamingResponse

from uptake.queries.implementation.listing import (
    ImplementationFilter,
    ListedImplementation,
    list_implementations,
)
from uptake.queries.instance.exports import EXPORTS, left_out_of
from uptake.queries.paging import Page
from uptake.web.pages.rendering import reading
from uptake.web.protocol.lanes import Lane
from uptake.web.protocol.middleware import is_held, weak_etag
from uptake.web.protocol.parameters import API, example
from uptake.web.publishing.export_files import export_file

MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}
# One at a time, so that a crowd waits for one build.
_exporting = Lane(1)
router = APIRouter()


@router.get(f"{API}/implementations", openapi_extra=example("/implementations?since=2025-07-01"))
def get_implementations(
    request: Request, wanted: Annotated[ImplementationFilter, Query()]
) -> Page[ListedImplementation]:
    """One row per method and framework, as `uptake export implementations` prints."""
    with reading(request) as snapshot:
        return list_implementations(snapshot, wanted)


@router.get(
    f"{API}/export/{{name}}.{{format}}",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
    openapi_extra=example("/export/implementations.csv"),
)
@_exporting
def download_export(
    request: Request,
    name: Annotated[str, Path(description="The table.", json_schema_extra={"enum": [*EXPORTS]})],
    format: Literal["jsonl", "csv"],
    with_starter: Annotated[
        bool, Query(description="Include the starter findings, for what has not been synced.")
    ] = False,
) -> Response:
    """A full dump, as JSON Lines or CSV. The header `Uptake-Notice` says what it leaves out."""
    with reading(request) as snapshot:
        export = export_file(snapshot, name, format, with_starter)
        notice = left_out_of(snapshot, name, with_starter, "?with_starter=true")
    headers = {
        "ETag": weak_etag(export.digest),
        "Content-Disposition": f'attachment; filename="uptake-{name}.{format}"',
        "Vary": "Accept-Encoding",
    }
    if notice:
        headers["Uptake-Notice"] = quote(notice, safe=" ,?='")
    if is_held(request.scope, headers["ETag"]):
        return Response(status_code=304, headers=headers | {"Cache-Control": "no-cache"})
    file = export.plain
    if "gzip" in request.headers.get("accept-encoding", ""):
        file, headers["Content-Encoding"] = export.compressed, "gzip"
    headers["Content-Length"] = str(file.size)
    return StreamingResponse(file.chunks(), media_type=MEDIA_TYPES[format], headers=headers)
