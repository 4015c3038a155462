"""Load proposals from threads and from pull-request heads, and say how far each was read."""

import datetime as dt
from collections.abc import Iterable
from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, select, tuple_, union

from uptake.domain.addresses import is_at_github
from uptake.domain.frameworks import own_address
from uptake.domain.pulls import JudgedPull
from uptake.domain.thread_cursor import ThreadCursor
from uptake.domain.threads import Thread, ThreadFinding
from uptake.domain.vocabulary import ThreadKind
from uptake.proposals.joining import MethodProposal, join_proposals
from uptake.proposals.records import OUTCOME_WORDS as OUTCOME_WORDS
from uptake.proposals.records import Proposal as Proposal
from uptake.queries.base import columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.status.no_code import leading as leading
from uptake.store.records import load_records
from uptake.store.tables.audit import AuditCoverageRow
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow
from uptake.store.tables.sources import SourceStateRow
from uptake.store.tables.threads import ThreadFindingRow, ThreadMethodRow, ThreadRow

_thread, _named, _listed, _head, _heads_read, _state = map(
    columns,
    (ThreadFindingRow, ThreadMethodRow, ThreadRow, PullFindingRow, PullCoverageRow, SourceStateRow),
)


def proposals_of(snapshot: Snapshot, slug: str, framework: str) -> list[Proposal]:
    """The newest first. Read a method at a time, so that `uptake check` reads only its own."""
    if slug not in snapshot.remember(_load_proposed_slugs):
        return []
    kept: dict[str, list[MethodProposal]] = snapshot.store(__name__)
    if slug not in kept:
        kept[slug] = [found for found in _load(snapshot, slug) if found.method == slug]
    return [found.proposal for found in kept[slug] if found.framework == framework]


def every_proposal(snapshot: Snapshot) -> list[MethodProposal]:
    """The newest first."""
    return snapshot.remember(_load)


def threads_as_of(snapshot: Snapshot, framework: str) -> dt.date | None:
    """When the threads of all its repositories had been read to the end, as last analysed."""
    return snapshot.remember(_load_threads_read).get(framework)


def threads_so_far(snapshot: Snapshot, repositories: Iterable[str]) -> str | None:
    """What a first reading has brought and what it has not. None before it and after it."""
    progress = snapshot.remember(_load_progress)
    for name in repositories:
        if (address := own_address(name)) and not is_at_github(name, address):
            return "Its threads are not read, as it is tracked at an address of its own."
        if words := progress.get(name):
            return words
    return None


def pulls_as_of(snapshot: Snapshot, framework: str) -> dt.date | None:
    """The date of the copy whose pull-request heads were read."""
    return snapshot.remember(_load_pulls_read).get(framework)


def same_thread(one: Any, other: Any) -> Any:
    return (one.repository == other.repository) & (one.number == other.number)


@cache
def _statements(of_one_method: bool) -> tuple[Select[Any], Select[Any], Select[Any]]:
    """Building them takes longer than running them."""
    pulls = rows_of(PullFindingRow)
    asking = select(_thread.repository, _thread.number).where(_thread.kind == ThreadKind.PROPOSAL)
    if of_one_method:
        slug = bindparam("slug", type_=_named.method.type)
        pulls = pulls.where(_head.method == slug)
        asking = select(_named.repository, _named.number)
        asking = asking.where(_named.method == slug, _named.proposed)
    adding = pulls.with_only_columns(_head.repository, _head.number)
    is_judged = tuple_(_thread.repository, _thread.number).in_(union(asking, adding))
    is_listed = tuple_(_listed.repository, _listed.number).in_(adding)
    return rows_of(ThreadFindingRow).where(is_judged), pulls, rows_of(ThreadRow).where(is_listed)


def _load(snapshot: Snapshot, slug: str | None = None) -> list[MethodProposal]:
    connection, values = snapshot.connection, {"slug": slug}
    judged, pulls, listed = _statements(bool(slug))
    return join_proposals(
        load_records(connection, ThreadFinding, judged, values),
        load_records(connection, JudgedPull, pulls, values),
        load_records(connection, Thread, listed, values),
        snapshot.remember(_load_synced),
        snapshot.remember(_load_pulls_read),
    )


def _load_proposed_slugs(snapshot: Snapshot) -> frozenset[str]:
    query = union(select(_named.method).where(_named.proposed), select(_head.method))
    return frozenset(snapshot.connection.scalars(query))


def _load_synced(snapshot: Snapshot) -> dict[str, dt.datetime]:
    query = select(_state.scope, _state.succeeded_at).where(_state.source == "threads")
    return {scope: moment for scope, moment in snapshot.connection.execute(query) if moment}


def _load_progress(snapshot: Snapshot) -> dict[str, str | None]:
    query = select(_state.scope, _state.cursor).where(_state.source == "threads")
    rows = snapshot.connection.execute(query.where(_state.succeeded_at.is_(None)))
    return {scope: ThreadCursor.model_validate(cursor or {}).progress for scope, cursor in rows}


def _load_threads_read(snapshot: Snapshot) -> dict[str, dt.date | None]:
    query = rows_of(AuditCoverageRow).where(columns(AuditCoverageRow).source == "threads")
    return {row.scope: row.as_of for row in snapshot.connection.execute(query)}


def _load_pulls_read(snapshot: Snapshot) -> dict[str, dt.date]:
    query = select(_heads_read.repository, _heads_read.as_of).where(_heads_read.heads > 0)
    return {row.repository: row.as_of for row in snapshot.connection.execute(query)}
