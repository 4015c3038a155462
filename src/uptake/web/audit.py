"""The audit: its page, its figures as data and charts, and the papers behind them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from uptake.queries.audit.cohorts import CohortTable, cohort_table
from uptake.queries.audit.scope import CohortFilter
from uptake.web.parameters import API, example
from uptake.web.rendering import reading

router = APIRouter()


@router.get(f"{API}/cohorts", openapi_extra=example("/cohorts?window_days=180&frameworks=verl,trl"))
def get_cohorts(request: Request, wanted: Annotated[CohortFilter, Query()]) -> CohortTable:
    """General-method papers by the quarter of version 1, and those included within the window."""
    with reading(request) as snapshot:
        return cohort_table(snapshot, wanted)
