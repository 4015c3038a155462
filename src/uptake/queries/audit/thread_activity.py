"""What each framework's threads say, arranged once so that any scope can count it quickly."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select

from uptake.domain.vocabulary import ThreadKind
from uptake.queries.base import columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import MethodRow
from uptake.store.tables.threads import ThreadFindingRow


@dataclass(frozen=True, slots=True)
class DatedProposal:
    """A proposal, and the papers that it is about."""

    opened: dt.date
    outcome: str
    papers: frozenset[str]


@dataclass(slots=True)
class ThreadActivity:
    """Papers are arXiv ids. A report is the day on which it was opened, and days are in order."""

    named: set[str] = field(default_factory=set)
    proposed: set[str] = field(default_factory=set)
    proposals: list[DatedProposal] = field(default_factory=list)
    reports: list[dt.date] = field(default_factory=list)
    reports_by_failure: dict[str, list[dt.date]] = field(default_factory=dict)


def activity_in(snapshot: Snapshot, framework: str) -> ThreadActivity:
    return snapshot.remember(_load).get(framework) or ThreadActivity()


def _load(snapshot: Snapshot) -> dict[str, ThreadActivity]:
    method, execute = columns(MethodRow), snapshot.connection.execute
    query = select(method.slug, method.arxiv_id).where(method.arxiv_id.is_not(None))
    sources = {row.slug: row.arxiv_id for row in execute(query)}
    found: dict[str, ThreadActivity] = defaultdict(ThreadActivity)
    for row in execute(rows_of(ThreadFindingRow).order_by(columns(ThreadFindingRow).created_at)):
        activity, opened = found[row.framework], row.created_at.date()
        mentioned = {sources[slug] for slug in row.mentions if slug in sources}
        about = {sources[slug] for slug in row.methods if slug in sources}
        about |= set(row.arxiv_ids) - mentioned
        activity.named |= about | mentioned
        if row.kind == ThreadKind.PROPOSAL:
            activity.proposed |= about
            activity.proposals.append(DatedProposal(opened, row.outcome, frozenset(about)))
        elif row.kind == ThreadKind.FAILURE_REPORT and row.failures:
            activity.reports.append(opened)
            for slug in set(row.failures):
                activity.reports_by_failure.setdefault(slug, []).append(opened)
    return dict(found)
