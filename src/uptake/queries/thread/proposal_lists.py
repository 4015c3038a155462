"""Gather proposals from threads and from pull-request heads, and say how far each was read."""

import datetime as dt
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, select, union

from uptake.domain.vocabulary import ThreadKind
from uptake.queries.base import columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.proposals import Proposal, UnmergedCode
from uptake.store.tables.audit import AuditCoverageRow
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow
from uptake.store.tables.sources import SourceStateRow
from uptake.store.tables.threads import ThreadFindingRow, ThreadMethodRow, ThreadRow

_thread, _named, _listed, _head, _heads_read, _state = map(
    columns,
    (ThreadFindingRow, ThreadMethodRow, ThreadRow, PullFindingRow, PullCoverageRow, SourceStateRow),
)


@dataclass(frozen=True, slots=True)
class Link:
    """`method` is None where a thread proposes one that we do not know."""

    method: str | None
    framework: str
    proposal: Proposal


@dataclass(slots=True)
class _Known:
    """Filled a method at a time, so that `uptake check` reads only its own."""

    slugs: frozenset[str]
    links: dict[str, list[Link]] = field(default_factory=dict)


def proposals_of(snapshot: Snapshot, slug: str, framework: str) -> list[Proposal]:
    """The newest first."""
    known = snapshot.remember(_load_known)
    if slug not in known.slugs:
        return []
    if slug not in known.links:
        known.links[slug] = _load(snapshot, slug)
    return [link.proposal for link in known.links[slug] if link.framework == framework]


def every_link(snapshot: Snapshot) -> list[Link]:
    """The newest first."""
    return snapshot.remember(_load_all)


def threads_as_of(snapshot: Snapshot, framework: str) -> dt.date | None:
    """When the threads of all its repositories had been read to the end, as last analysed."""
    return snapshot.remember(_load_threads_read).get(framework)


def pulls_as_of(snapshot: Snapshot, framework: str) -> dt.date | None:
    """The date of the copy whose pull-request heads were read."""
    return snapshot.remember(_load_pulls_read).get(framework)


def threads_with_sync() -> Select[Any]:
    """What `Proposal.of` takes."""
    synced = (_state.source == "threads") & (_state.scope == _thread.repository)
    query = rows_of(ThreadFindingRow).add_columns(_state.succeeded_at)
    return query.outerjoin_from(ThreadFindingRow.__table__, SourceStateRow.__table__, synced)


def same_thread(one: Any, other: Any) -> Any:
    return (one.repository == other.repository) & (one.number == other.number)


@cache
def _statements(of_one_method: bool) -> tuple[Select[Any], Select[Any], Select[Any]]:
    """Building them takes longer than running them."""
    asking = threads_with_sync().add_columns(_named.method)
    asking = asking.outerjoin(
        ThreadMethodRow.__table__, same_thread(_named, _thread) & _named.proposed
    ).where(_thread.kind == ThreadKind.PROPOSAL)
    adding = threads_with_sync().join(PullFindingRow.__table__, same_thread(_head, _thread))
    listing = (_listed.is_open, _listed.created_at, _listed.closed_at, _listed.merged_at)
    heads = rows_of(PullFindingRow).add_columns(_listed.title.label("listed_title"), *listing)
    heads = heads.outerjoin(ThreadRow.__table__, same_thread(_listed, _head))
    if of_one_method:
        slug = bindparam("slug", type_=_named.method.type)
        asking = asking.where(_named.method == slug)
        adding, heads = (query.where(_head.method == slug) for query in (adding, heads))
    return asking, adding, heads


def _load(snapshot: Snapshot, slug: str | None) -> list[Link]:
    asking, adding, heads = (
        snapshot.connection.execute(query, {"slug": slug}).all()
        for query in _statements(bool(slug))
    )
    links = {
        (row.method, row.repository, row.number): Link(
            row.method, row.framework, Proposal.of(row, asks=True)
        )
        for row in asking
    }
    judged = {(row.repository, row.number): row for row in adding}
    for row in heads:
        key = (row.method, row.repository, row.number)
        code = UnmergedCode.of(row, pulls_as_of(snapshot, row.repository))
        if thread := judged.get(key[1:]):
            proposal = Proposal.of(thread, asks=key in links, code=code)
        else:
            proposal = Proposal.of_head(row, code)
        links[key] = Link(row.method, row.framework, proposal)
    return sorted(
        links.values(),
        key=lambda link: (link.proposal.opened, link.proposal.number, link.method or ""),
        reverse=True,
    )


def _load_all(snapshot: Snapshot) -> list[Link]:
    return _load(snapshot, None)


def _load_known(snapshot: Snapshot) -> _Known:
    query = union(select(_named.method).where(_named.proposed), select(_head.method))
    return _Known(frozenset(snapshot.connection.scalars(query)))


def _load_threads_read(snapshot: Snapshot) -> dict[str, dt.date | None]:
    query = rows_of(AuditCoverageRow).where(columns(AuditCoverageRow).source == "threads")
    return {row.scope: row.as_of for row in snapshot.connection.execute(query)}


def _load_pulls_read(snapshot: Snapshot) -> dict[str, dt.date]:
    query = select(_heads_read.repository, _heads_read.as_of).where(_heads_read.heads > 0)
    return {row.repository: row.as_of for row in snapshot.connection.execute(query)}
