"""What the frameworks' threads say of the methods that they lack, and of failures."""

import datetime as dt
from collections import defaultdict

from pydantic import Field

from uptake.domain.audit import PoolPaper
from uptake.domain.vocabulary import Outcome
from uptake.queries.audit.figures import Figure, Rated, Tally, rate
from uptake.queries.audit.scope import Selection, count_between, coverage, titles, whole_pool
from uptake.queries.audit.thread_activity import ThreadActivity, activity_in
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.store.findings.failures import failures_by_paper
from uptake.store.tables.failures import FailureRow

_UNSYNCED = "The threads of these frameworks have not been read yet."


class Attention(Rated):
    """`rate` is the share of the general methods that were not included."""

    attention: str
    title: str
    papers: int


class ProposalOutcome(Rated):
    outcome: Outcome
    proposals: int
    papers: int = Field(description="The general-method papers that they propose.")


class FailureGap(Record):
    failure: str
    title: str
    reports: int = Field(description="Threads in which users report it.")
    report_share: Rated = Field(description="Of all reports of a failure.")
    papers: int = Field(description="General-method papers whose abstract names it.")
    paper_share: Rated = Field(description="Of the papers that name any failure.")


class Silence(Record):
    threads_of: list[str] = Field(description="The frameworks whose threads were read.")
    as_of: dt.date | None = Field(description="The oldest of those readings.")
    caution: str | None
    attention: Figure[Attention]
    proposals: Figure[ProposalOutcome]
    failures: Figure[FailureGap]


def silence(snapshot: Snapshot, selection: Selection, tally: Tally) -> Silence:
    covered = coverage(snapshot)
    days = {f.name: day for f in selection.frameworks if (day := covered.get(("threads", f.name)))}
    if reason := selection.lacks_code or (None if days else _UNSYNCED):
        return Silence(
            threads_of=[],
            as_of=None,
            caution=None,
            attention=Figure[Attention](unavailable=reason),
            proposals=Figure[ProposalOutcome](unavailable=reason),
            failures=Figure[FailureGap](unavailable=reason),
        )
    activities = [activity_in(snapshot, name) for name in days]
    unread = titles([framework for framework in selection.frameworks if framework.name not in days])
    as_of = min(days.values())
    waiting = selection.pool.between(None, as_of).not_included()
    return Silence(
        threads_of=[
            framework.short_name for framework in selection.frameworks if framework.name in days
        ],
        as_of=as_of,
        caution=f"The threads of {unread} have not been read, and may name more."
        if unread
        else None,
        attention=Figure[Attention](rows=_attention(waiting, activities, tally)),
        proposals=Figure[ProposalOutcome](rows=_proposals(selection, activities, tally)),
        failures=Figure[FailureGap](rows=_failures(snapshot, selection, activities, tally)),
    )


def _attention(
    waiting: list[PoolPaper], activities: list[ThreadActivity], tally: Tally
) -> list[Attention]:
    proposed = set[str]().union(*(activity.proposed for activity in activities))
    named = set[str]().union(*(activity.named for activity in activities))
    unnamed: list[PoolPaper] = []
    heard_of: list[PoolPaper] = []
    for paper in waiting:
        (heard_of if paper.arxiv_id in named else unnamed).append(paper)
    groups = [
        ("none", "No thread", unnamed),
        ("mentioned", "Only mentioned", [p for p in heard_of if p.arxiv_id not in proposed]),
        ("proposed", "Proposed", [p for p in heard_of if p.arxiv_id in proposed]),
    ]
    return [
        Attention(
            attention=name,
            title=title,
            papers=tally.count(
                f"attention.{name}.papers", f"Not included: {title.lower()}", papers
            ),
            **rate(len(papers), len(waiting)),
        )
        for name, title, papers in groups
    ]


def _proposals(
    selection: Selection, activities: list[ThreadActivity], tally: Tally
) -> list[ProposalOutcome]:
    first, last = selection.scope.dates
    by_outcome = defaultdict(list)
    for proposal in (proposal for activity in activities for proposal in activity.proposals):
        if first <= proposal.opened <= last:
            by_outcome[proposal.outcome].append(proposal.papers)
    total = sum(map(len, by_outcome.values()))
    named = set[str]().union(*(activity.proposed for activity in activities))
    proposed = [paper for paper in selection.pool.general if paper.arxiv_id in named]
    rows = []
    for outcome in Outcome:
        ended = by_outcome[outcome]
        subjects = set[str]().union(*ended)
        papers = [paper for paper in proposed if paper.arxiv_id in subjects]
        title = f"Proposed, with the outcome {outcome.replace('_', ' ')}"
        rows.append(
            ProposalOutcome(
                outcome=outcome,
                proposals=len(ended),
                papers=tally.count(f"proposals.{outcome}.papers", title, papers),
                **rate(len(ended), total),
            )
        )
    return rows


def _failures(
    snapshot: Snapshot, selection: Selection, activities: list[ThreadActivity], tally: Tally
) -> list[FailureGap]:
    failure_titles, by_failure, naming_any = snapshot.remember(_load_failures)
    scope, pool = selection.scope, selection.pool
    reports = sum(count_between(activity.reports, scope) for activity in activities)
    naming = len(pool.among(naming_any).general)
    rows = []
    for slug, title in failure_titles.items():
        count = sum(
            count_between(activity.reports_by_failure.get(slug, []), scope)
            for activity in activities
        )
        papers = pool.among(by_failure.get(slug, [])).general
        rows.append(
            FailureGap(
                failure=slug,
                title=title,
                reports=count,
                report_share=Rated(**rate(count, reports)),
                papers=tally.count(
                    f"failures.{slug}.papers", f"Names the failure: {title}", papers
                ),
                paper_share=Rated(**rate(len(papers), naming)),
            )
        )
    return sorted(rows, key=lambda row: (-row.reports, -row.papers))


def _load_failures(
    snapshot: Snapshot,
) -> tuple[dict[str, str], dict[str, list[PoolPaper]], list[PoolPaper]]:
    """The titles, the general papers that name each failure, and those that name any."""
    by_paper = dict(failures_by_paper(snapshot.connection))
    naming = [paper for paper in whole_pool(snapshot).general if paper.arxiv_id in by_paper]
    by_failure = defaultdict(list)
    for paper in naming:
        for slug in set(by_paper[paper.arxiv_id]):
            by_failure[slug].append(paper)
    rows = snapshot.connection.execute(rows_of(FailureRow).order_by(columns(FailureRow).position))
    return {row.slug: row.title for row in rows}, by_failure, naming
