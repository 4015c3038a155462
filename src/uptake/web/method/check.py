"""`uptake check` over HTTP, for one query or many."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from uptake.queries.base import Record
from uptake.queries.framework.real_versions import find_real_targets
from uptake.queries.method.check import Check, check
from uptake.web.pages.rendering import reading
from uptake.web.protocol.lanes import costly
from uptake.web.protocol.parameters import API, FrameworkSpec, VersionParameter, example

MAX_BATCH = 100
router = APIRouter()


class Batch(Record):
    results: list[Check]


@router.get(f"{API}/check", openapi_extra=example("/check?q=CISPO&framework=verl@0.6.1"))
def check_method(
    request: Request,
    q: Annotated[str, Query(description="A name, alias, option, arXiv id or link, or title.")],
    framework: FrameworkSpec = None,
    version: VersionParameter = None,
) -> Check:
    """Can I use this method, in my framework, at my version? As `uptake check --json` prints."""
    with reading(request) as snapshot:
        return check(snapshot, q, find_real_targets(snapshot, framework, version))


@router.get(f"{API}/lookup", openapi_extra=example("/lookup?q=GSPO&q=2506.13585&framework=trl"))
@costly
def look_up_methods(
    request: Request,
    q: Annotated[list[str], Query(max_length=MAX_BATCH, description="Repeat it up to 100 times.")],
    framework: FrameworkSpec = None,
    version: VersionParameter = None,
) -> Batch:
    """Check many queries at once. The results keep their order."""
    with reading(request) as snapshot:
        targets = find_real_targets(snapshot, framework, version)
        return Batch(results=[check(snapshot, query, targets) for query in q])
