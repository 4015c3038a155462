"""Every figure for one scope, remembered until the next analysis."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import select

from uptake.audit import published
from uptake.queries.audit import timing
from uptake.queries.audit.cohorts import FunnelStage, QuarterCohort, cohort_figure, funnel_figure
from uptake.queries.audit.figures import Figure, Tally
from uptake.queries.audit.reports import ReportFigure, reports_figure
from uptake.queries.audit.scope import AuditFilter, Scope, Selection, count_between, select_scope
from uptake.queries.audit.silence import Silence, silence
from uptake.queries.audit.traits import TraitFigure, traits_figure
from uptake.queries.base import Record, columns
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.audit import AuditPaperRow

SCOPES_REMEMBERED = 32
FigureName = Literal[
    "funnel",
    "cohorts",
    "landings",
    "survival",
    "lags",
    "components",
    "committers",
    "traits",
    "outside_traits",
    "attention",
    "proposals",
    "failures",
    "reports",
]


class PublishedAudit(Record):
    """Its figures are for seven frameworks. Those of single rows stand in the rows."""

    credit: str = published.CREDIT
    arxiv_id: str = published.ARXIV_ID
    submitted_from: dt.date = published.FIRST_DAY
    submitted_to: dt.date = published.LAST_DAY
    silence: str = published.SILENCE
    reports: str = published.REPORTS


class Audit(Record):
    scope: Scope
    imported_labels: int = Field(description="Screened papers whose label is not the classifier's.")
    companies: list[str] = Field(description="Those that maintain the chosen frameworks.")
    published: PublishedAudit
    funnel: Figure[FunnelStage]
    cohorts: Figure[QuarterCohort]
    landings: Figure[timing.QuarterLandings]
    survival: Figure[timing.InclusionStep]
    lags: Figure[timing.FrameworkLag]
    components: Figure[timing.ComponentInclusion]
    committers: Figure[timing.Committer]
    traits: TraitFigure
    outside_traits: TraitFigure
    silence: Silence
    reports: ReportFigure

    def figure(self, name: FigureName) -> Figure[Any]:
        found: Figure[Any] = getattr(self.silence if name in Silence.model_fields else self, name)
        return found


@dataclass(frozen=True)
class Computed:
    audit: Audit
    selection: Selection
    tally: Tally


def compute_audit(snapshot: Snapshot, wanted: AuditFilter) -> Computed:
    slot = snapshot.remember(_new_slots)(
        wanted.model_dump_json(include={*AuditFilter.model_fields})
    )
    if not slot:
        slot.append(_compute(snapshot, select_scope(snapshot, wanted)))
    return slot[0]


def _new_slots(_snapshot: Snapshot) -> Callable[[str], list[Computed]]:
    # Slots and not results, because a result is computed on the connection of its own request.
    return lru_cache(SCOPES_REMEMBERED)(lambda _scope: [])


def _compute(snapshot: Snapshot, selection: Selection) -> Computed:
    tally = Tally()
    audit = Audit(
        scope=selection.scope,
        imported_labels=count_between(snapshot.remember(_load_labelled_days), selection.scope),
        companies=sorted(
            {framework.company for framework in selection.frameworks if framework.company}
        ),
        published=PublishedAudit(),
        funnel=funnel_figure(selection, tally),
        cohorts=cohort_figure(selection, tally),
        landings=timing.landings_figure(selection, tally),
        survival=timing.survival_figure(selection, tally),
        lags=timing.lags_figure(selection, tally),
        components=timing.components_figure(snapshot, selection, tally),
        committers=timing.committers_figure(selection, tally),
        traits=traits_figure(snapshot, selection, tally),
        outside_traits=traits_figure(snapshot, selection, tally, outside=True),
        silence=silence(snapshot, selection, tally),
        reports=reports_figure(snapshot, selection),
    )
    return Computed(audit, selection, tally)


def _load_labelled_days(snapshot: Snapshot) -> list[dt.date]:
    paper = columns(AuditPaperRow)
    return sorted(
        snapshot.connection.scalars(select(paper.submitted).where(paper.label_is_imported))
    )
