"""Implementations as flat rows, and whole tables to download."""

import hashlib
import io
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Annotated, BinaryIO, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import StreamingResponse

from uptake.queries.implementation.listing import (
    ImplementationFilter,
    ListedImplementation,
    list_implementations,
)
from uptake.queries.instance.exports import EXPORTS, write_export
from uptake.queries.paging import Page
from uptake.web.pages.rendering import reading
from uptake.web.protocol.middleware import weak_etag
from uptake.web.protocol.parameters import API, example

MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}
CHUNK_BYTES = 256 * 1024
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
    responses={200: {"content": {each: {} for each in MEDIA_TYPES.values()}}},
    openapi_extra=example("/export/implementations.csv"),
)
def download_export(
    request: Request,
    name: Annotated[str, Path(description="The table.", json_schema_extra={"enum": [*EXPORTS]})],
    format: Literal["jsonl", "csv"],
) -> Response:
    """A full dump, as JSON Lines or CSV."""
    # Written out first, so that a slow download holds no database connection.
    text = io.TextIOWrapper(file := TemporaryFile(), encoding="utf-8", newline="")  # noqa: SIM115
    try:
        with reading(request) as snapshot:
            write_export(snapshot, name, text, as_csv=format == "csv")
    except BaseException:
        text.close()
        raise
    text.detach().seek(0)
    headers = {
        "ETag": weak_etag(hashlib.file_digest(file, "sha256").hexdigest()),
        "Content-Disposition": f'attachment; filename="uptake-{name}.{format}"',
    }
    return StreamingResponse(_chunks(file), media_type=MEDIA_TYPES[format], headers=headers)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
