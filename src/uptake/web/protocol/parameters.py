"""Parameters that several routes take, and how a route shows an example of itself."""

from typing import Annotated, Any

from fastapi import Query

from uptake.queries.paging import MAX_LIMIT

API = "/api/v1"

FrameworkSpec = Annotated[
    str | None, Query(description="`F` or `F@VERSION`, such as `verl@0.6.1`. Default: all.")
]
VersionParameter = Annotated[
    str | None, Query(description="A release of the framework, or `latest`.")
]
EntryParameter = Annotated[
    str | None, Query(description="Only the keys of this module, script or class.")
]
Cursor = Annotated[str | None, Query(description="The `next_cursor` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT, description="Items on a page.")]


def example(path: str) -> dict[str, Any]:
    """For `openapi_extra`. The documentation page links to it, and a test follows the link."""
    return {"x-example": API + path}
