"""The ledger of change events, for the page, the feeds and pollers."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from pydantic import Field
from sqlalchemy import select

from uptake.advisories.wording import sentence
from uptake.domain.advisories import Advisory
from uptake.domain.changes import ChangeEvent, ChangeKind, LedgerEntry, Standing
from uptake.domain.errors import InputError
from uptake.domain.objective import AnswerBasis
from uptake.domain.vocabulary import Outcome
from uptake.queries.advisory.rows import advisories_of
from uptake.queries.base import Record, columns
from uptake.queries.errors import NotFoundError
from uptake.queries.framework.targets import FrameworkSummary, find_target, frameworks
from uptake.queries.method import summary as methods
from uptake.queries.method.detail import find_method
from uptake.queries.paging import Page, PageRequest, sort_and_cut
from uptake.queries.snapshot import Snapshot
from uptake.store.ledger.changes import load_entries
from uptake.store.tables.failures import FailureRow, MethodFailureRow

_WORDING: dict[str, str] = {
    ChangeKind.PROPOSED: "{name} was proposed for {framework}",
    ChangeKind.LANDED: "{name} landed in {framework}",
    ChangeKind.MOVED: "{name} moved to {repository}",
    ChangeKind.REMOVED: "{name} was removed from {framework}",
    ChangeKind.RETURNED: "{name} returned to {framework}",
    ChangeKind.RELEASED: "{name} was released in {framework} {release}",
    ChangeKind.DROPPED: "{name} is no longer in {framework} {release}",
    ChangeKind.ADVISORY: "Advisory for {framework}",
}
_ENDINGS: dict[str, str] = {
    Outcome.MERGED: "was merged",
    Outcome.DECLINED: "was declined",
    Outcome.REDIRECTED: "was sent elsewhere",
    Outcome.WITHDRAWN: "was closed by its author",
    Outcome.STALE_CLOSED: "was closed as stale",
}
_LIFE = list(ChangeKind)


class ChangeFilter(PageRequest):
    method: str | None = Field(default=None, description="A slug. Its parts count too.")
    framework: str | None = Field(default=None, description="Only this framework's.")
    failure: str | None = Field(
        default=None, description="Only of methods that address this failure."
    )
    kind: ChangeKind | None = Field(default=None, description="What happened.")
    date_from: dt.date | None = Field(default=None, description="It happened on or after this day.")
    since: dt.datetime | None = Field(
        default=None,
        description="Found, amended or withdrawn after this day's start or this moment (UTC "
        "unless it says otherwise), whenever it happened. Pass the last `next_since`.",
    )


class ChangeEntry(Record):
    id: str = Field(description="Permanent, and the same as in the feeds.")
    title: str
    kind: ChangeKind
    withdrawn: bool = Field(description="We no longer find it. Only `since` lists these.")
    date: dt.date = Field(description="When it happened.")
    date_is_upper_bound: bool
    updated_at: dt.datetime = Field(description="When it was last found, amended or withdrawn.")
    method: str = Field(description="Empty for an advisory on shared code.")
    name: str
    methods: list[str] = Field(default_factory=list, description="All that an advisory names.")
    framework: str
    short_name: str
    framework_title: str
    repository: str
    commit: str | None
    number: int | None = Field(description="Of the pull request or issue.")
    release: str | None
    outcome: Outcome | None = Field(description="Where `kind` is `decided`.")
    url: str = Field(description="The evidence.")


class ChangePage(Page[ChangeEntry]):
    total: int
    next_since: dt.datetime | None = Field(
        description="The first page's is the next poll's `since`. Null until there is a change."
    )


def list_changes(snapshot: Snapshot, wanted: ChangeFilter) -> ChangePage:
    """The latest to happen first or, with `since`, the latest to be found."""
    chosen = _matching(snapshot, wanted)
    if not wanted.since:
        chosen = [entry for entry in chosen if not entry.withdrawn]
    order = _by_news if wanted.since else _by_date
    items, next_cursor = sort_and_cut(chosen, order, wanted.cursor, wanted.limit)
    latest = max((entry.updated_at for entry in snapshot.remember(_load)), default=None)
    return ChangePage(items=items, next_cursor=next_cursor, total=len(chosen), next_since=latest)


def latest_news(snapshot: Snapshot, wanted: ChangeFilter) -> list[ChangeEntry]:
    """A feed's entries. Withdrawn ones stay, since a reader that has one must be told."""
    return sorted(_matching(snapshot, wanted), key=_by_news)[: wanted.limit]


def failure_titles(snapshot: Snapshot) -> dict[str, str]:
    return snapshot.remember(_load_failure_titles)


def _matching(snapshot: Snapshot, wanted: ChangeFilter) -> list[ChangeEntry]:
    chosen: Iterable[ChangeEntry] = snapshot.remember(_load)
    if wanted.method:
        slug = find_method(snapshot, methods.current_slug(snapshot, wanted.method.lower())).slug
        slugs = {slug, *(part.slug for part in methods.parts_of(snapshot, slug))}
        chosen = [entry for entry in chosen if slugs.intersection((entry.method, *entry.methods))]
    if wanted.framework:
        if "@" in wanted.framework:
            raise InputError("Changes span releases. Name the framework without a version.")
        name = find_target(snapshot, wanted.framework).framework.name
        chosen = [entry for entry in chosen if entry.framework == name]
    if wanted.failure:
        if wanted.failure not in (known := failure_titles(snapshot)):
            raise NotFoundError(f"No failure has the slug {wanted.failure}.", known)
        slugs = snapshot.remember(_load_remedies).get(wanted.failure, set())
        chosen = [entry for entry in chosen if entry.method in slugs]
    if since := wanted.since:
        since = since if since.tzinfo else since.replace(tzinfo=dt.UTC)
        chosen = [entry for entry in chosen if entry.updated_at > since]
    first = wanted.date_from or dt.date.min
    return [entry for entry in chosen if wanted.kind in (None, entry.kind) and entry.date >= first]


def _by_date(entry: ChangeEntry) -> str:
    days, stage = (dt.date.max - entry.date).days, len(_LIFE) - _LIFE.index(entry.kind)
    return f"{days:07} {entry.short_name} {stage} {entry.release or ''} {entry.method} {entry.id}"


def _by_news(entry: ChangeEntry) -> str:
    age = dt.datetime.max.replace(tzinfo=dt.UTC) - entry.updated_at
    return f"{age // dt.timedelta(microseconds=1):018} {_by_date(entry)}"


def _load(snapshot: Snapshot) -> list[ChangeEntry]:
    known, tracked = methods.every_method(snapshot), frameworks(snapshot)
    advisories = {
        (name, advisory.commit): advisory
        for name in tracked
        for advisory in advisories_of(snapshot, name)
    }
    described = []
    for entry in load_entries(snapshot.connection):
        event = entry.event
        if entry.standing is not Standing.HIDDEN and event.framework in tracked:
            is_advisory = event.kind is ChangeKind.ADVISORY
            advisory = (
                advisories.get((event.framework, event.commit or "")) if is_advisory else None
            )
            slug = advisory.methods[0] if advisory and advisory.methods else event.method
            name = known[slug].name if slug in known else slug
            entry = replace(entry, event=replace(event, method=slug))
            described.append(_describe(entry, name, tracked[event.framework], advisory))
    return described


def _describe(
    entry: LedgerEntry, name: str, framework: FrameworkSummary, advisory: Advisory | None
) -> ChangeEntry:
    event, withdrawn = entry.event, entry.standing is Standing.WITHDRAWN
    title = _sentence(event, name, framework.title)
    if advisory:
        detected = " (only detected)" * (advisory.basis is AnswerBasis.DETECTED)
        title += f"{detected}: {sentence(advisory).rstrip('.')}"
    elif event.kind is ChangeKind.ADVISORY and event.commit:
        # A withdrawn one has no sentence any more.
        title += f": commit {event.commit[:9]}"
    return ChangeEntry(
        **{field: getattr(event, field) for field in ChangeEvent.__slots__},
        id=entry.id,
        title=("Withdrawn: " if withdrawn else "") + title,
        methods=list(advisory.methods) if advisory else [],
        withdrawn=withdrawn,
        updated_at=entry.updated_at,
        name=name,
        short_name=framework.short_name,
        framework_title=framework.title,
    )


def _sentence(event: ChangeEvent, name: str, framework: str) -> str:
    if event.outcome:
        return f"A proposal of {name} for {framework} {_ENDINGS.get(event.outcome, 'was closed')}"
    return _WORDING[event.kind].format(
        name=name, framework=framework, repository=event.repository, release=event.release
    )


def _load_failure_titles(snapshot: Snapshot) -> dict[str, str]:
    failure = columns(FailureRow)
    query = select(failure.slug, failure.title).order_by(failure.position)
    return {row.slug: row.title for row in snapshot.connection.execute(query)}


def _load_remedies(snapshot: Snapshot) -> dict[str, set[str]]:
    claim, slugs = columns(MethodFailureRow), defaultdict(set)
    for failure, method in snapshot.connection.execute(select(claim.failure, claim.method)):
        slugs[failure].add(method)
    return slugs
