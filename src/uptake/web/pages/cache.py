"""Keep the pages that are asked for most, until the next analysis or the next day."""

import datetime as dt
from collections.abc import Callable
from functools import lru_cache

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from uptake.domain import clock
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.rendering import reading

MAX_PAGES = 256


def cached_page(request: Request, build: Callable[[Snapshot], Response]) -> Response:
    """For a page that depends on nothing but its address, the findings and the date."""
    with reading(request) as snapshot:
        slot = snapshot.remember(_slots)((str(request.url), clock.today()))
        if slot:
            return HTMLResponse(slot[0])
        response = build(snapshot)
        if response.status_code == 200:
            slot[:] = [bytes(response.body)]
        return response


def _slots(_snapshot: Snapshot) -> Callable[[tuple[str, dt.date]], list[bytes]]:
    return lru_cache(MAX_PAGES)(lambda _key: [])
