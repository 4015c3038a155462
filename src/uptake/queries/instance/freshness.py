"""How old the data is, and how each source's last sync ended."""

import datetime as dt
from dataclasses import dataclass
from functools import cache

from pydantic import Field
from sqlalchemy import Executable, RowMapping, func, select

from uptake.domain import clock
from uptake.domain.addresses import is_at_github
from uptake.domain.frameworks import repository_url
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.detail import ListedFramework, list_frameworks
from uptake.queries.framework.targets import frameworks
from uptake.queries.instance.operations import Hold, Queue, holds, queue
from uptake.queries.instance.progress import SourceProgress, progress_words, unfinished_sources
from uptake.queries.instance.starter import StarterUse, starter_use
from uptake.queries.method.matrix import facets
from uptake.queries.paper.summary import finding, paper
from uptake.queries.snapshot import STALE_AFTER, Analysis, Snapshot
from uptake.store.operating.source_states import ANALYSIS
from uptake.store.tables.audit import AuditCoverageRow
from uptake.store.tables.sources import SourceStateRow
from uptake.store.tables.starter import STARTER_PAPER_IDS


@dataclass(frozen=True)
class Staleness:
    """What every page warns of. `oldest` and `newest` date the copies that were read."""

    tracked: int
    unread: int
    stale: int
    oldest: dt.date | None
    newest: dt.date | None
    held: list[str]
    # The other sources that are stale, each with the day of its oldest sync.
    behind: dict[str, dt.date]
    starter: StarterUse | None
    # The sources whose last sync failed, and that have never succeeded or not for long.
    failing: list[str]
    analysis_failed: bool

    @property
    def has_gaps(self) -> bool:
        """Whether anything is amiss besides the age of the frameworks' copies."""
        is_unread = self.unread or not self.tracked
        return bool(is_unread or self.held or self.behind or self.failing or self.analysis_failed)


class SourceState(Record):
    source: str
    scope: str = Field(description="A repository, or empty.")
    succeeded_at: dt.datetime | None
    failed_at: dt.datetime | None
    error: str | None = Field(description="Null unless the last attempt failed.")
    progress: str | None = Field(default=None, description="How far an unfinished sync has got.")


class InstanceStatus(Record):
    analysis: Analysis | None
    papers: int
    papers_in_pool: int
    newest_paper: dt.date | None
    methods: int
    implemented_methods: int
    stale: bool = Field(
        description="Whether a framework is unread or held, a source was read over 7 days ago or "
        "has only ever failed, or the last analysis failed."
    )
    analysis_failure: SourceState | None = Field(description="Null unless the last one failed.")
    starter: StarterUse | None = Field(description="Null once everything has been synced.")
    holds: list[Hold]
    queue: Queue | None = Field(description="Null on SQLite.")
    sources: list[SourceState]
    frameworks: list[ListedFramework]
    unfinished: list[SourceProgress] = Field(
        default_factory=list, description="The sources that have not been read whole once."
    )


def staleness(snapshot: Snapshot) -> Staleness:
    tracked = frameworks(snapshot).values()
    dates = [framework.as_of for framework in tracked if framework.as_of]
    today = clock.today()
    failing = {source for source, scope in snapshot.failing if _is_tracked(snapshot, scope)}
    return Staleness(
        tracked=len(tracked),
        unread=len(tracked) - len(dates),
        stale=sum(today - date > STALE_AFTER for date in dates),
        oldest=min(dates, default=None),
        newest=max(dates, default=None),
        starter=starter_use(snapshot),
        held=[hold.framework for hold in holds(snapshot)],
        behind={
            name: day for name, day in snapshot.remember(_read_through) if today - day > STALE_AFTER
        },
        # One broken page fails a sync of full texts for good, and no answer rests on them.
        failing=sorted(failing - {ANALYSIS, "fulltext"}),
        analysis_failed=ANALYSIS in failing,
    )


def _is_tracked(snapshot: Snapshot, scope: str) -> bool:
    """A repository's state outlasts its removal, but no sync will renew it."""
    return not (scope and snapshot.analysis) or scope in snapshot.remember(_repositories)


def _repositories(snapshot: Snapshot) -> set[str]:
    tracked = frameworks(snapshot).values()
    return {
        name for framework in tracked for name in (framework.name, *framework.recipe_repositories)
    }


def _read_through(snapshot: Snapshot) -> list[tuple[str, dt.date]]:
    covered = columns(AuditCoverageRow)
    query = select(covered.source, func.min(covered.as_of)).group_by(covered.source)
    return sorted((name, day) for name, day in snapshot.connection.execute(query) if day)


@cache
def _own_papers() -> Executable:
    """Their number and newest date, from indexes alone. A harvest moves both between analyses."""
    stored, of_starter = (
        select(func.count()).select_from(table).scalar_subquery()
        for table in (paper.id.table, STARTER_PAPER_IDS.subquery())
    )
    dates = select(paper.submitted).where(paper.arxiv_id.not_in(STARTER_PAPER_IDS))
    newest = dates.order_by(paper.submitted.desc()).limit(1)
    return select(stored - of_starter, newest.scalar_subquery())


def _count_pool(snapshot: Snapshot) -> int:
    query = select(func.count()).where(finding.in_pool, finding.arxiv_id.not_in(STARTER_PAPER_IDS))
    return snapshot.connection.execute(query).scalar_one()


def instance_status(snapshot: Snapshot) -> InstanceStatus:
    execute, state = snapshot.connection.execute, columns(SourceStateRow)
    stored, newest = execute(_own_papers()).one()
    sources = execute(rows_of(SourceStateRow).order_by(state.source, state.scope)).mappings().all()
    states = [_source_state(row) for row in sources if _is_tracked(snapshot, row["scope"])]
    succeeded = {(state.source, state.scope) for state in states if state.succeeded_at}
    repositories = sorted(snapshot.remember(_repositories))
    on_github = [name for name in repositories if is_at_github(name, repository_url(name))]
    age = staleness(snapshot)
    return InstanceStatus(
        analysis=snapshot.analysis,
        papers=stored,
        papers_in_pool=snapshot.remember(_count_pool),
        newest_paper=newest,
        methods=facets(snapshot).methods,
        implemented_methods=facets(snapshot).implemented,
        stale=bool(age.stale or age.has_gaps or (age.starter and age.starter.code)),
        analysis_failure=next((state for state in states if state.source == ANALYSIS), None),
        starter=age.starter,
        holds=holds(snapshot),
        queue=queue(snapshot),
        sources=[state for state in states if state.source != ANALYSIS],
        frameworks=list_frameworks(snapshot),
        unfinished=list(unfinished_sources(succeeded, repositories, on_github)),
    )


def _source_state(row: RowMapping) -> SourceState:
    words = progress_words(row["source"], row["cursor"] or {}, row["succeeded_at"] is not None)
    return SourceState(**row, progress=words)
