"""Papers by the quarter of version 1, and how long they wait for a framework."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

from uptake.audit.pool import Pool
from uptake.audit.statistics import SurvivalStep, kaplan_meier
from uptake.domain.audit import PoolPaper, quarter_days, quarter_of


@dataclass(frozen=True, slots=True)
class Cohort:
    quarter: str
    papers: list[PoolPaper]
    included: list[PoolPaper]
    complete: bool
    is_whole_quarter: bool


def quarters(first: dt.date, last: dt.date) -> Iterator[str]:
    day = first
    while day <= last:
        yield (quarter := quarter_of(day))
        day = quarter_days(quarter)[1] + dt.timedelta(days=1)


def cohorts(
    pool: Pool,
    window_days: int,
    horizon: dt.date | None,
    dates: tuple[dt.date, dt.date] = (dt.date.min, dt.date.max),
) -> list[Cohort]:
    """`horizon` is the date of the oldest framework copy, or None if one is unread.

    `dates` are the first and last day of the papers that were asked for.
    """
    if not pool.general:
        return []
    found = []
    for quarter in quarters(pool.general[0].submitted, pool.general[-1].submitted):
        first_day, last_day = quarter_days(quarter)
        part = pool.between(first_day, last_day)
        if part.general:
            # A short window can end before the quarter does, while more papers are to come.
            closes = max(part.general[-1].submitted + dt.timedelta(days=window_days), last_day)
            included = [paper for paper in part.included if paper.included_within(window_days)]
            is_whole = dates[0] <= first_day and last_day <= dates[1]
            complete = is_whole and horizon is not None and closes <= horizon
            found.append(Cohort(quarter, part.general, included, complete, is_whole))
    return found


@dataclass(frozen=True, slots=True)
class WaitingTimes:
    """Days from each paper to its first landing, or to the last day on which it had none.

    `waiting` counts the papers by those days.
    """

    included: list[tuple[int, PoolPaper]]
    waiting: Counter[int]

    @property
    def followed(self) -> list[int]:
        """The days of every paper, in order."""
        return sorted([*(days for days, _ in self.included), *self.waiting.elements()])

    def curve(self) -> list[SurvivalStep]:
        return kaplan_meier((days for days, _ in self.included), self.waiting)


def waits(pool: Pool, horizon: dt.date) -> WaitingTimes:
    """All are followed to the same day: a landing seen after it would count for only some."""
    seen = pool.between(None, horizon)
    landed = [paper for paper in seen.included if paper.landings[0].date <= horizon]
    rest = replace(seen, included=landed).not_included()
    by_day = Counter(map(attrgetter("submitted"), rest))
    return WaitingTimes(
        [(paper.lag(paper.landings[0]), paper) for paper in landed],
        Counter({(horizon - day).days: count for day, count in by_day.items()}),
    )
