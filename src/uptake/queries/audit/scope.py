"""Which papers and frameworks a figure is about."""

import datetime as dt
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from pydantic import BaseModel, Field

from uptake.audit import published
from uptake.audit.pool import Pool
from uptake.domain.audit import SourceDates
from uptake.domain.errors import InputError
from uptake.queries.base import Record
from uptake.queries.framework.targets import FrameworkSummary, find_target, frameworks
from uptake.queries.instance.starter import starter_use
from uptake.queries.snapshot import Snapshot
from uptake.store.findings import audit as store

MAX_WINDOW_DAYS = 3650
ALL, AUDITED = "all", "audit"


class CohortFilter(BaseModel):
    window_days: int = Field(
        default=published.WINDOW_DAYS, ge=0, le=MAX_WINDOW_DAYS, description="Days from version 1."
    )
    frameworks: list[str] = Field(
        default=[ALL],
        description="Names separated by commas; `audit` for the audit's seven, or `all`.",
    )
    submitted_from: dt.date | None = Field(
        default=None, description="The day of version 1, inclusive."
    )
    submitted_to: dt.date | None = Field(
        default=None, description="The day of version 1, inclusive."
    )


class AuditFilter(CohortFilter):
    frameworks: list[str] = Field(
        default=[AUDITED],
        description="Names separated by commas; `audit` for the audit's seven, or `all`.",
    )


class Scope(Record):
    """What the figures were computed for."""

    window_days: int
    frameworks: list[str] = Field(description="Short names of those counted.")
    unread: list[str] = Field(description="Asked for, but their code has not been read.")
    as_of: dt.date | None = Field(description="The date of the oldest copy among `frameworks`.")
    submitted_from: dt.date | None
    submitted_to: dt.date | None
    cautions: list[str]

    @property
    def dates(self) -> tuple[dt.date, dt.date]:
        """The first day and the last, with an open end filled in."""
        return self.submitted_from or dt.date.min, self.submitted_to or dt.date.max


@dataclass(frozen=True)
class Selection:
    """`horizon` is the last day on which every framework is known, if there is such a day."""

    scope: Scope
    frameworks: list[FrameworkSummary]
    pool: Pool
    horizon: dt.date | None

    @property
    def lacks_papers(self) -> str | None:
        if self.pool.general:
            return None
        if self.scope.submitted_from or self.scope.submitted_to:
            return "No general-method paper is stored for these dates."
        return "No general-method paper is stored yet."

    @property
    def lacks_code(self) -> str | None:
        unread = "No code of these frameworks has been read yet."
        return self.lacks_papers or (None if self.frameworks else unread)

    @property
    def lacks_landings(self) -> str | None:
        none = "None of these papers has been found in these frameworks."
        return self.lacks_code or (None if self.pool.included else none)


def select_scope(snapshot: Snapshot, wanted: CohortFilter) -> Selection:
    first, last = wanted.submitted_from, wanted.submitted_to
    if first and last and first > last:
        raise InputError(f"The first day, {first}, is after the last, {last}.")
    chosen, named = _choose(snapshot, wanted.frameworks)
    read = [framework for framework in chosen if framework.as_of]
    unread = [framework for framework in chosen if not framework.as_of]
    as_of = min((framework.as_of for framework in read if framework.as_of), default=None)
    is_harvesting = coverage(snapshot).get(("papers", ""), True) is None
    cautions = []
    if read and unread:
        cautions.append(f"Not counted, as their code has not been read: {titles(unread)}.")
    if is_harvesting:
        cautions.append("The first harvest of arXiv has not finished, so papers may be missing.")
    if (starter := starter_use(snapshot)) and starter.papers_in_pool:
        cautions.append(f"Papers counted from the starter findings: {starter.papers_in_pool:,}.")
    scope = Scope(
        window_days=wanted.window_days,
        frameworks=[framework.short_name for framework in read],
        unread=[framework.short_name for framework in unread],
        as_of=as_of,
        submitted_from=first,
        submitted_to=last,
        cautions=cautions,
    )
    pool = (
        whole_pool(snapshot)
        .between(first, last)
        .in_frameworks({framework.name for framework in read})
    )
    has_gaps = is_harvesting or any(framework.name in named for framework in unread)
    return Selection(scope, read, pool, None if has_gaps else as_of)


def count_between(days: list[dt.date], scope: Scope) -> int:
    """How many of the sorted `days` lie within the scope's dates."""
    first, last = scope.dates
    return bisect_right(days, last) - bisect_left(days, first)


def titles(chosen: list[FrameworkSummary]) -> str:
    return ", ".join(framework.title for framework in chosen)


def whole_pool(snapshot: Snapshot) -> Pool:
    return snapshot.remember(_load_pool)


def coverage(snapshot: Snapshot) -> SourceDates:
    return snapshot.remember(_load_coverage)


def _choose(snapshot: Snapshot, specs: list[str]) -> tuple[list[FrameworkSummary], set[str]]:
    """The frameworks in their usual order, and the names of those that were asked for by name."""
    tracked = list(frameworks(snapshot).values())
    words = {word.strip().casefold() for spec in specs for word in spec.split(",")} - {""}
    if any("@" in word for word in words):
        raise InputError("The audit follows default branches. Name frameworks without a version.")
    named = {find_target(snapshot, word).framework.name for word in sorted(words - {ALL, AUDITED})}
    has_audited = any(framework.in_audit and framework.as_of for framework in tracked)
    if not words or ALL in words or (words == {AUDITED} and not has_audited):
        return tracked, named
    return [f for f in tracked if f.name in named or (f.in_audit and AUDITED in words)], named


def _load_pool(snapshot: Snapshot) -> Pool:
    return Pool.of(store.load_pool(snapshot.connection), store.load_landings(snapshot.connection))


def _load_coverage(snapshot: Snapshot) -> SourceDates:
    return store.load_coverage(snapshot.connection)
