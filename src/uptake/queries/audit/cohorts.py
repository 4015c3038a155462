"""The funnel, and the quarterly cohort table."""

from pydantic import Field

from uptake.audit import published
from uptake.audit.cohorts import cohorts
from uptake.domain.audit import WIDELY_INCLUDED
from uptake.queries.audit.figures import Figure, Rated, Tally, rate
from uptake.queries.audit.scope import CohortFilter, Scope, Selection, select_scope
from uptake.queries.base import Record
from uptake.queries.snapshot import Snapshot


class FunnelStage(Record):
    stage: str
    title: str
    papers: int | None = Field(description="Null until a framework's code has been read.")
    published: int | None


class QuarterCohort(Rated):
    quarter: str
    papers: int = Field(description="General-method papers whose version 1 is of this quarter.")
    included: int | None = Field(description="Within the window. Null until code has been read.")
    complete: bool = Field(
        description="A whole quarter, whose window closed before our oldest copy."
    )
    whole_quarter: bool = Field(default=True, description="False where the dates asked for cut it.")
    published_papers: int | None
    published_included: int | None = Field(description="For seven frameworks and 180 days.")


class CohortTable(Record):
    cohorts: list[QuarterCohort]
    scope: Scope
    unavailable: str | None = Field(description="Why papers or inclusions are not counted.")


def cohort_table(snapshot: Snapshot, wanted: CohortFilter | None = None) -> CohortTable:
    selection = select_scope(snapshot, wanted or CohortFilter())
    rows = cohort_figure(selection, Tally()).rows
    return CohortTable(cohorts=rows, scope=selection.scope, unavailable=selection.lacks_code)


def cohort_figure(selection: Selection, tally: Tally) -> Figure[QuarterCohort]:
    window, has_code = selection.scope.window_days, bool(selection.frameworks)
    rows = []
    for cohort in cohorts(selection.pool, window, selection.horizon, selection.scope.dates):
        group, title = f"cohorts.{cohort.quarter}", f"General-method papers of {cohort.quarter}"
        papers = tally.count(f"{group}.papers", title, cohort.papers)
        included = None
        if has_code:
            title += f" included within {window} days"
            included = tally.count(f"{group}.included", title, cohort.included)
        their_papers, their_included = published.COHORTS.get(cohort.quarter, (None, None))
        rows.append(
            QuarterCohort(
                quarter=cohort.quarter,
                papers=papers,
                included=included,
                complete=cohort.complete,
                whole_quarter=cohort.is_whole_quarter,
                published_papers=their_papers,
                published_included=their_included,
                **rate(included or 0, papers if has_code else 0),
            )
        )
    return Figure[QuarterCohort](rows=rows, unavailable=selection.lacks_papers)


def funnel_figure(selection: Selection, tally: Tally) -> Figure[FunnelStage]:
    pool = selection.pool
    if not pool.screened:
        return Figure[FunnelStage](unavailable=selection.lacks_papers)
    wide = [paper for paper in pool.included if len(paper.landings) >= WIDELY_INCLUDED]
    default = [
        paper for paper in pool.included if any(landing.is_default for landing in paper.landings)
    ]
    stages = [
        ("screened", "Screened", pool.screened, True),
        ("general", "General methods", pool.general, True),
        ("included", "Included", pool.included, selection.frameworks),
        ("wide", "In three or more frameworks", wide, selection.frameworks),
        ("default", "On by default in one", default, selection.frameworks),
    ]
    rows = [
        FunnelStage(
            stage=stage,
            title=title,
            papers=tally.count(f"funnel.{stage}.papers", title, papers) if is_known else None,
            published=published.FUNNEL.get(stage),
        )
        for stage, title, papers, is_known in stages
    ]
    return Figure[FunnelStage](rows=rows)
