"""Errors: RFC 9457 problem details from the API, and a page that says what to do elsewhere."""

import logging
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from sqlalchemy import exc
from starlette.exceptions import HTTPException

from uptake.domain.errors import InputError
from uptake.queries.base import Record
from uptake.queries.errors import NotFoundError
from uptake.web.pages.rendering import render

MEDIA_TYPE = "application/problem+json"
logger = logging.getLogger(__name__)


class Problem(Record):
    type: str = Field(description="Ends in a code that the API's documentation explains.")
    title: str
    status: int
    detail: str
    suggestions: list[str] = Field(description="Values that would have been accepted.")


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "default": {
        "description": "A problem, as in RFC 9457.",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    }
}
CODES = {
    "invalid-request": "A parameter is missing, malformed or past a limit.",
    "not-found": "There is no such method, paper, export or route.",
    "unknown-framework": "No tracked framework has that name. The suggestions list them.",
    "unknown-version": "The framework has no such release. The suggestions are the nearest.",
    "too-many-requests": "Your address is past its limit. Wait as long as Retry-After says.",
    "unavailable": "The database does not answer. Try again shortly.",
    "internal-error": "A fault in Uptake. The server's log has the details.",
}
_CODE_OF_STATUS = {
    404: "not-found",
    429: "too-many-requests",
    500: "internal-error",
    503: "unavailable",
}


def problem_response(
    request: Request, status: int, detail: str, code: str = "", suggestions: Iterable[str] = ()
) -> Response:
    code = code or _CODE_OF_STATUS.get(status, "invalid-request")
    problem = Problem(
        type=f"/docs#{code}",
        title=HTTPStatus(status).phrase,
        status=status,
        detail=detail,
        suggestions=list(suggestions),
    )
    if request.scope["path"].startswith(("/api/", "/healthz", "/metrics")):
        return Response(problem.model_dump_json(), status, media_type=MEDIA_TYPE)
    return render(request, "problem.html", status_code=status, problem=problem, code=code)


def install(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> Response:
        if isinstance(error, NotFoundError):
            return problem_response(request, 404, str(error), error.code, error.suggestions)
        return problem_response(request, 422, str(error))

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(request: Request, error: RequestValidationError) -> Response:
        faults = (f"`{fault['loc'][:2][-1]}`: {fault['msg']}." for fault in error.errors())
        return problem_response(request, 422, " ".join(faults))

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        detail = "Nothing is at this address." if error.status_code == 404 else str(error.detail)
        response = problem_response(request, error.status_code, detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(exc.OperationalError)
    @app.exception_handler(exc.TimeoutError)
    async def no_database(request: Request, error: Exception) -> Response:
        logger.error("The database does not answer: %s", error)
        response = problem_response(request, 503, CODES["unavailable"])
        response.headers["Retry-After"] = "5"
        return response

    @app.exception_handler(Exception)
    async def fault(request: Request, _error: Exception) -> Response:
        return problem_response(request, 500, CODES["internal-error"])
