"""How old the data is, and how each source's last sync ended."""

import datetime as dt
from dataclasses import dataclass

from pydantic import Field
from sqlalchemy import func, select

from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework_detail import ListedFramework, list_frameworks
from uptake.queries.matrix import facets
from uptake.queries.papers import finding, paper
from uptake.queries.snapshot import Analysis, Snapshot
from uptake.queries.targets import frameworks
from uptake.store.tables.sources import SourceStateRow

STALE_AFTER = dt.timedelta(days=7)


@dataclass(frozen=True)
class Staleness:
    """What every page warns of. `oldest` and `newest` date the copies that were read."""

    tracked: int
    unread: int
    stale: int
    oldest: dt.date | None
    newest: dt.date | None


class SourceState(Record):
    source: str
    scope: str = Field(description="A repository, or empty.")
    succeeded_at: dt.datetime | None
    failed_at: dt.datetime | None
    error: str | None = Field(description="Null unless the last attempt failed.")


class InstanceStatus(Record):
    analysis: Analysis | None
    papers: int
    papers_in_pool: int
    newest_paper: dt.date | None
    methods: int
    implemented_methods: int
    stale: bool = Field(description="Whether a framework is unread, or read over 7 days ago.")
    sources: list[SourceState]
    frameworks: list[ListedFramework]


def staleness(snapshot: Snapshot) -> Staleness:
    tracked = frameworks(snapshot).values()
    dates = [each.as_of for each in tracked if each.as_of]
    today = dt.datetime.now(dt.UTC).date()
    return Staleness(
        tracked=len(tracked),
        unread=len(tracked) - len(dates),
        stale=sum(today - date > STALE_AFTER for date in dates),
        oldest=min(dates, default=None),
        newest=max(dates, default=None),
    )


def instance_status(snapshot: Snapshot) -> InstanceStatus:
    execute, state = snapshot.connection.execute, columns(SourceStateRow)
    stored, newest = execute(select(func.count(), func.max(paper.submitted))).one()
    sources = execute(rows_of(SourceStateRow).order_by(state.source, state.scope)).mappings().all()
    age = staleness(snapshot)
    return InstanceStatus(
        analysis=snapshot.analysis,
        papers=stored,
        papers_in_pool=execute(select(func.count()).where(finding.in_pool)).scalar_one(),
        newest_paper=newest,
        methods=facets(snapshot).methods,
        implemented_methods=facets(snapshot).implemented,
        stale=bool(age.stale or age.unread),
        sources=[SourceState(**row) for row in sources],
        frameworks=list_frameworks(snapshot),
    )
