"""Check an article: a form, and the same over the API."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from uptake.domain.errors import InputError
from uptake.queries.framework.targets import find_targets
from uptake.queries.lookup.scan import Scan, scan
from uptake.web.pages.pickers import picker
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.bodies import BodyText, FormFields, text_body
from uptake.web.protocol.lanes import costly
from uptake.web.protocol.parameters import API, FrameworkSpec, VersionParameter, example

router = APIRouter()


@router.get("/scan", include_in_schema=False)
def scan_form(request: Request) -> Response:
    return _page(request, dict(request.query_params))


@router.post("/scan", include_in_schema=False)
@costly
def scan_page(request: Request, form: FormFields) -> Response:
    return _page(request, form)


@router.get(f"{API}/scan", openapi_extra=example("/scan?text=GSPO+will+replace+DAPO"))
@costly
def scan_short_text(
    request: Request,
    text: Annotated[str, Query(description="As much as fits in an address.")],
    framework: FrameworkSpec = None,
    version: VersionParameter = None,
) -> Scan:
    """The status of every paper and method that a short text names."""
    return _scan(request, text, framework, version)


@router.post(
    f"{API}/scan",
    openapi_extra=text_body(
        "Text, Markdown, HTML or BibTeX.", "/scan?framework=trl", "GSPO and arXiv:2506.13585"
    ),
)
@costly
def scan_article(
    request: Request,
    text: BodyText,
    framework: FrameworkSpec = None,
    version: VersionParameter = None,
) -> Scan:
    """The same for the body, of up to 1 MB and 500 papers. As `uptake scan --json` prints."""
    return _scan(request, text, framework, version)


def _scan(request: Request, text: str, framework: str | None, version: str | None) -> Scan:
    with reading(request) as snapshot:
        return scan(snapshot, text, find_targets(snapshot, framework, version))


def _page(request: Request, form: dict[str, str]) -> Response:
    answer = error = spec = None
    with reading(request) as snapshot:
        if "text" in form:
            try:
                targets = find_targets(snapshot, form.get("framework"), form.get("version"))
                answer = scan(snapshot, form["text"], targets)
                spec = targets[0].spec if "framework" in form else None
            except InputError as refusal:
                error = str(refusal)
        return render(
            request,
            "scan.html",
            snapshot,
            status_code=422 if error else 200,
            frameworks=picker(snapshot, None).frameworks,
            form=form,
            answer=answer,
            spec=spec,
            error=error,
        )
