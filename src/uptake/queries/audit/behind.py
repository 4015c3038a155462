"""The papers behind a number."""

import datetime as dt
from collections.abc import Sequence

from pydantic import Field
from sqlalchemy import select

from uptake.domain.audit import PoolPaper
from uptake.queries.audit.scope import AuditFilter, Scope
from uptake.queries.audit.whole import Computed, compute_audit
from uptake.queries.base import Record
from uptake.queries.errors import NotFoundError
from uptake.queries.paging import Page, PageRequest, sort_and_cut
from uptake.queries.paper.summary import paper
from uptake.queries.snapshot import Snapshot
from uptake.store.rows import batches


class GroupFilter(AuditFilter):
    group: str = Field(
        default="funnel.included.papers",
        max_length=200,
        description="The count, as `figure.row.column`, such as `cohorts.2025Q3.included`.",
    )


class GroupPageFilter(GroupFilter, PageRequest):
    pass


class CountedLanding(Record):
    framework: str
    method: str
    date: dt.date
    date_is_upper_bound: bool
    lag_days: int


class CountedPaper(Record):
    arxiv_id: str
    title: str | None = Field(description="Null where the paper itself is not stored.")
    submitted: dt.date
    component: str | None
    landings: list[CountedLanding] = Field(description="In the chosen frameworks.")


class CountedPapers(Page[CountedPaper]):
    title: str
    total: int
    scope: Scope


def papers_behind(snapshot: Snapshot, wanted: GroupPageFilter) -> CountedPapers:
    computed = compute_audit(snapshot, wanted)
    title, papers = _group(computed, wanted.group)
    shown, cursor = sort_and_cut(
        papers, lambda counted: counted.arxiv_id, wanted.cursor, wanted.limit
    )
    items, scope = _describe(snapshot, computed, shown), computed.audit.scope
    return CountedPapers(
        items=items, next_cursor=cursor, title=title, total=len(papers), scope=scope
    )


def every_paper_behind(snapshot: Snapshot, wanted: GroupFilter) -> list[CountedPaper]:
    computed = compute_audit(snapshot, wanted)
    papers = sorted(_group(computed, wanted.group)[1], key=lambda counted: counted.arxiv_id)
    return _describe(snapshot, computed, papers)


def _group(computed: Computed, group: str) -> tuple[str, Sequence[PoolPaper]]:
    groups = computed.tally.groups
    if group not in groups:
        alike = [other for other in groups if other.partition(".")[0] == group.partition(".")[0]]
        message = f"The audit has no count {group} for these dates and frameworks."
        raise NotFoundError(computed.selection.lacks_code or message, alike[:10])
    return groups[group]


def _describe(
    snapshot: Snapshot, computed: Computed, papers: Sequence[PoolPaper]
) -> list[CountedPaper]:
    titles: dict[str, str] = {}
    for batch in batches(counted.arxiv_id for counted in papers):
        query = select(paper.arxiv_id, paper.title).where(paper.arxiv_id.in_(batch))
        titles |= {row.arxiv_id: row.title for row in snapshot.connection.execute(query)}
    landings = {
        included.arxiv_id: included.landings for included in computed.selection.pool.included
    }
    short_names = {
        framework.name: framework.short_name for framework in computed.selection.frameworks
    }
    return [
        CountedPaper(
            arxiv_id=counted.arxiv_id,
            title=titles.get(counted.arxiv_id) or None,
            submitted=counted.submitted,
            component=counted.component,
            landings=[
                CountedLanding(
                    framework=short_names[landing.framework],
                    method=landing.method,
                    date=landing.date,
                    date_is_upper_bound=landing.date_is_upper_bound,
                    lag_days=counted.lag(landing),
                )
                for landing in landings.get(counted.arxiv_id, ())
            ],
        )
        for counted in papers
    ]
