"""What the frameworks' threads say of the methods that they lack, and of failures."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import dataclass

from pydantic import Field
from sqlalchemy import select

from uptake.domain.audit import PoolPaper
from uptake.domain.threads import Outcome, ThreadKind
from uptake.queries.audit.figures import Figure, Rated, Tally, rate
from uptake.queries.audit.scope import Selection, coverage, titles
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.store.failures import failures_by_paper
from uptake.store.tables.failures import FailureRow
from uptake.store.tables.findings import MethodRow
from uptake.store.tables.threads import ThreadFindingRow

_UNSYNCED = "The threads of these frameworks have not been read. `uptake sync threads` reads them."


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


@dataclass(frozen=True, slots=True)
class _Thread:
    """`subjects` are the papers that it is about, and `named` adds those it only mentions."""

    framework: str
    kind: str
    outcome: str
    opened: dt.date
    subjects: frozenset[str]
    named: frozenset[str]
    failures: list[str]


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
    threads = [each for each in snapshot.remember(_load_threads) if each.framework in days]
    first = selection.scope.submitted_from or dt.date.min
    dated = [
        t for t in threads if first <= t.opened <= (selection.scope.submitted_to or dt.date.max)
    ]
    unread = titles([each for each in selection.frameworks if each.name not in days])
    as_of = min(days.values())
    waiting = selection.pool.between(None, as_of).not_included()
    return Silence(
        threads_of=[each.short_name for each in selection.frameworks if each.name in days],
        as_of=as_of,
        caution=f"The threads of {unread} have not been read, and may name more."
        if unread
        else None,
        attention=Figure[Attention](rows=_attention(waiting, threads, tally)),
        proposals=Figure[ProposalOutcome](rows=_proposals(selection, dated, tally)),
        failures=Figure[FailureGap](rows=_failures(snapshot, selection, dated, tally)),
    )


def _attention(waiting: list[PoolPaper], threads: list[_Thread], tally: Tally) -> list[Attention]:
    proposed = {
        key for each in threads if each.kind == ThreadKind.PROPOSAL for key in each.subjects
    }
    named = {key for each in threads for key in each.named}
    mentioned = named - proposed
    groups = [
        ("none", "No thread", [p for p in waiting if p.arxiv_id not in named]),
        ("mentioned", "Only mentioned", [p for p in waiting if p.arxiv_id in mentioned]),
        ("proposed", "Proposed", [p for p in waiting if p.arxiv_id in proposed]),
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


def _proposals(selection: Selection, threads: list[_Thread], tally: Tally) -> list[ProposalOutcome]:
    proposals = [each for each in threads if each.kind == ThreadKind.PROPOSAL]
    named = {key for each in proposals for key in each.subjects}
    proposed = [paper for paper in selection.pool.general if paper.arxiv_id in named]
    rows = []
    for outcome in Outcome:
        ended = [each for each in proposals if each.outcome == outcome]
        subjects = {key for each in ended for key in each.subjects}
        papers = [paper for paper in proposed if paper.arxiv_id in subjects]
        title = f"Proposed, with the outcome {outcome.replace('_', ' ')}"
        rows.append(
            ProposalOutcome(
                outcome=outcome,
                proposals=len(ended),
                papers=tally.count(f"proposals.{outcome}.papers", title, papers),
                **rate(len(ended), len(proposals)),
            )
        )
    return rows


def _failures(
    snapshot: Snapshot, selection: Selection, threads: list[_Thread], tally: Tally
) -> list[FailureGap]:
    failure_titles, by_paper = snapshot.remember(_load_failures)
    reports = [each for each in threads if each.kind == ThreadKind.FAILURE_REPORT and each.failures]
    naming = [paper for paper in selection.pool.general if paper.arxiv_id in by_paper]
    counts = Counter(slug for each in reports for slug in set(each.failures))
    by_failure = defaultdict(list)
    for paper in naming:
        for slug in set(by_paper[paper.arxiv_id]):
            by_failure[slug].append(paper)
    rows = []
    for slug, title in failure_titles.items():
        count, papers = counts[slug], by_failure[slug]
        rows.append(
            FailureGap(
                failure=slug,
                title=title,
                reports=count,
                report_share=Rated(**rate(count, len(reports))),
                papers=tally.count(
                    f"failures.{slug}.papers", f"Names the failure: {title}", papers
                ),
                paper_share=Rated(**rate(len(papers), len(naming))),
            )
        )
    return sorted(rows, key=lambda row: (-row.reports, -row.papers))


def _load_threads(snapshot: Snapshot) -> list[_Thread]:
    method, execute = columns(MethodRow), snapshot.connection.execute
    sources: dict[str, set[str]] = defaultdict(set)
    for slug, arxiv_id in execute(select(method.slug, method.arxiv_id)):
        sources[slug] = {arxiv_id} - {None}
    threads = []
    for row in execute(rows_of(ThreadFindingRow)):
        mentioned = frozenset[str]().union(*(sources[slug] for slug in row.mentions))
        about = frozenset[str]().union(*(sources[slug] for slug in row.methods))
        subjects = about | (set(row.arxiv_ids) - mentioned)
        opened, named = row.created_at.date(), subjects | mentioned
        threads.append(
            _Thread(row.framework, row.kind, row.outcome, opened, subjects, named, row.failures)
        )
    return threads


def _load_failures(snapshot: Snapshot) -> tuple[dict[str, str], dict[str, list[str]]]:
    rows = snapshot.connection.execute(rows_of(FailureRow).order_by(columns(FailureRow).position))
    return {row.slug: row.title for row in rows}, dict(failures_by_paper(snapshot.connection))
