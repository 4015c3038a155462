"""Reports that a method's code is wrong, with the pull requests that are said to fix them."""

import datetime as dt
from collections import defaultdict
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import ColumnElement, Select, select, tuple_

from uptake.domain.frameworks import thread_url
from uptake.domain.threads import ThreadFinding
from uptake.domain.vocabulary import Outcome
from uptake.proposals.records import outcome_in_words
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.store.records import load_records
from uptake.store.tables.findings import MethodRow
from uptake.store.tables.threads import FixLinkRow, ThreadBugRow, ThreadFindingRow, ThreadRow

_thread, _bug, _link, _pull, _method = map(
    columns, (ThreadFindingRow, ThreadBugRow, FixLinkRow, ThreadRow, MethodRow)
)


class LinkedFix(Record):
    """A pull request that says it fixes a report, or that a comment on the report says does."""

    number: int
    url: str
    state: Literal["open", "closed", "merged"]


class BugReport(Record):
    """An issue or pull request that says a method's code is wrong. Reported, not confirmed."""

    repository: str
    number: int
    url: str
    title: str
    is_pull: bool
    methods: list[str] = Field(description="Those whose code it says is wrong.")
    opened: dt.date
    state: Literal["open", "closed"]
    outcome: Outcome
    note: str = Field(description="The outcome in words.")
    maintainer_answered: bool | None = Field(description="Null while its comments are unread.")
    answer_url: str | None = Field(description="A maintainer's latest answer, else anyone's.")
    fixes: list[LinkedFix]


def open_reports(snapshot: Snapshot, slug: str, framework: str) -> list[BugReport]:
    """The newest first, with those on the method's parts."""
    return snapshot.remember(_load_open).get((slug, framework), [])


def reports_fixed_by(snapshot: Snapshot, repository: str, pull_request: int) -> list[BugReport]:
    """The newest first."""
    return snapshot.remember(_load_fixed).get((repository, pull_request), [])


def _load_open(snapshot: Snapshot) -> dict[tuple[str, str], list[BugReport]]:
    reported = select(_bug.repository, _bug.number)
    query = rows_of(ThreadFindingRow).where(_thread.closed_at.is_(None), _is_among(reported))
    threads = _newest_first(load_records(snapshot.connection, ThreadFinding, query))
    if not threads:
        return {}
    parts = select(_method.slug, _method.part_of).where(_method.part_of.is_not(None))
    wholes = {row.slug: row.part_of for row in snapshot.connection.execute(parts)}
    found = defaultdict(list)
    for thread in threads:
        if thread.is_open:
            report = _report(snapshot, thread)
            for slug in {*thread.bugs_in, *(wholes.get(slug, slug) for slug in thread.bugs_in)}:
                found[slug, thread.framework].append(report)
    return dict(found)


def _load_fixed(snapshot: Snapshot) -> dict[tuple[str, int], list[BugReport]]:
    linked = select(_link.repository, _link.report)
    reported = select(_bug.repository, _bug.number)
    query = rows_of(ThreadFindingRow).where(_is_among(reported), _is_among(linked))
    found = defaultdict(list)
    for thread in _newest_first(load_records(snapshot.connection, ThreadFinding, query)):
        report = _report(snapshot, thread)
        for fix in report.fixes:
            found[thread.repository, fix.number].append(report)
    return dict(found)


def _load_fixes(snapshot: Snapshot) -> dict[tuple[str, int], list[LinkedFix]]:
    """By the report that they are for."""
    is_reported = tuple_(_link.repository, _link.report).in_(select(_bug.repository, _bug.number))
    query = (
        select(_link.repository, _link.report, _link.pull, _pull.is_open, _pull.merged_at)
        .distinct()
        .where(_pull.repository == _link.repository, _pull.number == _link.pull)
        .where(_pull.is_pull, is_reported)
        .order_by(_link.pull)
    )
    found = defaultdict(list)
    for row in snapshot.connection.execute(query):
        fix = LinkedFix(
            number=row.pull,
            url=thread_url(row.repository, row.pull),
            state="merged" if row.merged_at else "open" if row.is_open else "closed",
        )
        found[row.repository, row.report].append(fix)
    return dict(found)


def _report(snapshot: Snapshot, thread: ThreadFinding) -> BugReport:
    state: Literal["open", "closed"] = "open" if thread.is_open else "closed"
    is_unread = thread.outcome is Outcome.UNKNOWN
    note = outcome_in_words(thread.outcome, state, thread.maintainer_answered, None)
    return BugReport(
        repository=thread.repository,
        number=thread.number,
        url=thread_url(thread.repository, thread.number),
        title=thread.title,
        is_pull=thread.is_pull,
        methods=list(thread.bugs_in),
        opened=thread.created_at.date(),
        state=state,
        outcome=thread.outcome,
        note=note if thread.is_open else "closed",
        maintainer_answered=None if is_unread else thread.maintainer_answered,
        answer_url=thread.deciding_url,
        fixes=snapshot.remember(_load_fixes).get((thread.repository, thread.number), []),
    )


def _is_among(threads: Select[Any]) -> ColumnElement[bool]:
    return tuple_(_thread.repository, _thread.number).in_(threads)


def _newest_first(threads: list[ThreadFinding]) -> list[ThreadFinding]:
    return sorted(threads, key=lambda thread: (thread.created_at, thread.number), reverse=True)
