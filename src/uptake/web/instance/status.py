"""How fresh this instance is, and whether it is up."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from uptake.queries.instance.freshness import InstanceStatus, instance_status
from uptake.queries.instance.operations import schema_problem
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.parameters import API, example

router = APIRouter()


@router.get("/status", include_in_schema=False)
def status_page(request: Request) -> Response:
    with reading(request) as snapshot:
        return render(request, "status.html", snapshot, instance=instance_status(snapshot))


@router.get(f"{API}/status", openapi_extra=example("/status"))
def get_status(request: Request) -> InstanceStatus:
    """The age of the data, and each source's last sync and error."""
    with reading(request) as snapshot:
        return instance_status(snapshot)


@router.get("/healthz", include_in_schema=False)
def health(request: Request) -> Response:
    """The database answers, and has our schema. Stale data is no reason to restart the server."""
    if problem := schema_problem(request.app.state.reader):
        raise HTTPException(503, problem)
    return JSONResponse({"status": "ok"})
