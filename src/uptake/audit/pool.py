"""The pool as the audit sees it, and the part of it that a question is about."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter

from uptake.domain.audit import Landing, PoolPaper

_SUBMITTED = attrgetter("submitted")
_ORDER = attrgetter("submitted", "arxiv_id")


@dataclass(frozen=True, slots=True)
class Pool:
    """Each list is in order of date, and a part of the one before.

    Only the papers of `included` carry landings, so that narrowing a pool copies few papers.
    """

    screened: list[PoolPaper]
    general: list[PoolPaper]
    included: list[PoolPaper]

    @classmethod
    def of(cls, papers: Iterable[PoolPaper], landings: Mapping[str, Iterable[Landing]]) -> "Pool":
        """`landings` has, by arXiv id, one for each RL method and framework."""
        screened = sorted(papers, key=_ORDER)
        general = [paper for paper in screened if paper.is_general]
        included = [
            replace(paper, landings=_first_per_framework(landings[paper.arxiv_id]))
            for paper in general
            if paper.arxiv_id in landings
        ]
        return cls(screened, general, included)

    def between(self, first: dt.date | None, last: dt.date | None) -> "Pool":
        return Pool(*(_between(papers, first, last) for papers in self._lists))

    def in_frameworks(self, frameworks: Collection[str]) -> "Pool":
        included = [
            PoolPaper(paper.arxiv_id, paper.submitted, True, paper.component, landings)
            for paper in self.included
            if (
                landings := tuple(
                    landing for landing in paper.landings if landing.framework in frameworks
                )
            )
        ]
        return Pool(self.screened, self.general, included)

    def not_included(self) -> list[PoolPaper]:
        # A search for each of the few that are included beats a test of each that is not.
        rest = self.general.copy()
        for paper in self.included:
            place = bisect_left(rest, _ORDER(paper), key=_ORDER)
            if place < len(rest) and rest[place].arxiv_id == paper.arxiv_id:
                del rest[place]
        return rest

    def among(self, papers: list[PoolPaper]) -> "Pool":
        """With `papers`, some general ones of the whole pool in its order, for `general`.

        They are cut to this pool's dates. `included` stays as it is.
        """
        dates = [paper.submitted for paper in self.general[:1] + self.general[-1:]]
        return Pool(self.screened, _between(papers, *dates) if dates else [], self.included)

    @property
    def _lists(self) -> tuple[list[PoolPaper], ...]:
        return self.screened, self.general, self.included


def _between(
    papers: list[PoolPaper], first: dt.date | None, last: dt.date | None
) -> list[PoolPaper]:
    start = bisect_left(papers, first or dt.date.min, key=_SUBMITTED)
    return papers[start : bisect_right(papers, last or dt.date.max, key=_SUBMITTED)]


def _first_per_framework(landings: Iterable[Landing]) -> tuple[Landing, ...]:
    groups: dict[str, list[Landing]] = defaultdict(list)
    for landing in sorted(landings, key=attrgetter("date", "date_is_upper_bound", "method")):
        groups[landing.framework].append(landing)
    return tuple(
        replace(group[0], is_default=any(landing.is_default for landing in group))
        for group in groups.values()
    )
