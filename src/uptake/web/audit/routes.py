"""The audit: its page, its figures as data and charts, and the papers behind them."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse

from uptake.queries.audit.behind import (
    CountedPapers,
    GroupFilter,
    GroupPageFilter,
    every_paper_behind,
    papers_behind,
)
from uptake.queries.audit.cohorts import CohortTable, cohort_table
from uptake.queries.audit.scope import AuditFilter, CohortFilter, Scope
from uptake.queries.audit.spreadsheet import as_csv
from uptake.queries.audit.whole import Audit, FigureName, compute_audit
from uptake.queries.base import Record
from uptake.queries.errors import NotFoundError
from uptake.queries.framework.targets import frameworks
from uptake.web.audit.charts import chart_of
from uptake.web.audit.plotting import WIDTH, Theme, draw
from uptake.web.pages.rendering import reading, render
from uptake.web.protocol.lanes import costly
from uptake.web.protocol.parameters import API, example

router = APIRouter()
Wanted = Annotated[AuditFilter, Query()]
_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


@router.get("/audit", include_in_schema=False)
@costly
def audit_page(request: Request, wanted: Wanted) -> Response:
    with reading(request) as snapshot:
        audit = compute_audit(snapshot, wanted).audit
        return render(
            request,
            "audit/page.html",
            snapshot,
            audit=audit,
            query=_scope_query(wanted),
            tracked=list(frameworks(snapshot).values()),
            chart_of=partial(chart_of, audit),
            chart_width=WIDTH,
        )


@router.get("/audit/papers", include_in_schema=False)
@costly
def papers_behind_page(request: Request, wanted: Annotated[GroupPageFilter, Query()]) -> Response:
    with reading(request) as snapshot:
        page, query = papers_behind(snapshot, wanted), _scope_query(wanted)
        return render(request, "audit/papers.html", snapshot, page=page, wanted=wanted, query=query)


@router.get("/audit/{figure}.{theme}.svg", include_in_schema=False)
@costly
def audit_chart(request: Request, figure: FigureName, theme: Theme, wanted: Wanted) -> Response:
    with reading(request) as snapshot:
        audit = compute_audit(snapshot, wanted).audit
    if (chart := chart_of(audit, figure)) is None:
        raise NotFoundError(audit.figure(figure).unavailable or f"{figure} has no chart.")
    return Response(draw(chart, theme), media_type="image/svg+xml")


@router.get(
    f"{API}/cohorts",
    response_model=CohortTable,
    openapi_extra=example("/cohorts?window_days=180&frameworks=verl,trl"),
)
@costly
def get_cohorts(request: Request, wanted: Annotated[CohortFilter, Query()]) -> Response:
    """General-method papers by the quarter of version 1, and those included within the window."""
    with reading(request) as snapshot:
        table = cohort_table(snapshot, wanted)
    # FastAPI would hand a model to a second thread, to validate it again.
    return Response(table.model_dump_json(), media_type="application/json")


@router.get(f"{API}/audit", openapi_extra=example("/audit?submitted_to=2026-06-30"))
@costly
def get_audit(request: Request, wanted: Wanted) -> Audit:
    """Every figure of the audit, with the published one beside ours."""
    with reading(request) as snapshot:
        return compute_audit(snapshot, wanted).audit


@router.get(f"{API}/audit/papers")
@costly
def get_papers_behind(
    request: Request, wanted: Annotated[GroupPageFilter, Query()]
) -> CountedPapers:
    """The papers behind one count of the audit, with their landings."""
    with reading(request) as snapshot:
        return papers_behind(snapshot, wanted)


@router.get(f"{API}/audit/papers.csv", response_class=Response, responses=_CSV)
@costly
def download_papers_behind(request: Request, wanted: Annotated[GroupFilter, Query()]) -> Response:
    """All the papers behind one count, as CSV."""
    with reading(request) as snapshot:
        scope = compute_audit(snapshot, wanted).audit.scope
        return _download("papers", every_paper_behind(snapshot, wanted), scope)


@router.get(f"{API}/audit/{{figure}}.json", openapi_extra=example("/audit/funnel.json"))
@costly
def get_audit_figure(request: Request, figure: FigureName, wanted: Wanted) -> Response:
    """One figure, as it stands in the whole audit, with its scope."""
    with reading(request) as snapshot:
        audit = compute_audit(snapshot, wanted).audit
    scope = audit.scope.model_dump(mode="json")
    return JSONResponse({"scope": scope, **audit.figure(figure).model_dump(mode="json")})


@router.get(f"{API}/audit/{{figure}}.csv", response_class=Response, responses=_CSV)
@costly
def download_audit_figure(request: Request, figure: FigureName, wanted: Wanted) -> Response:
    """The rows of one figure as CSV. One whose source is not synced is a 404 that says so."""
    with reading(request) as snapshot:
        audit = compute_audit(snapshot, wanted).audit
    found = audit.figure(figure)
    if found.unavailable:
        raise NotFoundError(found.unavailable)
    return _download(figure, found.rows, audit.scope)


def _download(name: str, rows: Sequence[Record], scope: Scope) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="uptake-audit-{name}.csv"'}
    return Response(as_csv(rows, scope), media_type="text/csv", headers=headers)


def _scope_query(wanted: AuditFilter) -> dict[str, str]:
    """The parameters that a link needs to keep the scope."""
    given = wanted.model_dump(include={*AuditFilter.model_fields}, exclude_defaults=True)
    return {key: ",".join(v) if isinstance(v, list) else str(v) for key, v in given.items()}
