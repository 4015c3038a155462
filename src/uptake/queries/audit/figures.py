"""What all figures share: flat rows, rates with intervals, and the papers behind each count."""

from collections.abc import Sequence
from typing import Generic, TypedDict, TypeVar

from pydantic import Field

from uptake.audit.statistics import Estimate, wilson
from uptake.domain.audit import PoolPaper
from uptake.queries.base import Record

R = TypeVar("R", bound=Record)


class Figure(Record, Generic[R]):
    rows: list[R] = Field(default_factory=list)
    unavailable: str | None = Field(default=None, description="Why there are no rows.")


class Rated(Record):
    rate: float | None = Field(description="From 0 to 1. Null where there is nothing to divide.")
    low: float | None = Field(description="The 95% interval of `rate`.")
    high: float | None


class Rate(TypedDict):
    rate: float | None
    low: float | None
    high: float | None


def rate(part: int, whole: int) -> Rate:
    return estimated(wilson(part, whole))


def estimated(estimate: Estimate | None) -> Rate:
    if estimate is None:
        return Rate(rate=None, low=None, high=None)
    value, low, high = (
        round(number, 6) for number in (estimate.value, estimate.low, estimate.high)
    )
    return Rate(rate=value, low=low, high=high)


class Tally:
    """Counts papers and keeps them, so that the list behind a number cannot differ from it."""

    def __init__(self) -> None:
        self.groups: dict[str, tuple[str, Sequence[PoolPaper]]] = {}

    def count(self, group: str, title: str, papers: Sequence[PoolPaper]) -> int:
        """`group` is `figure.row.column`."""
        self.groups[group] = (title, papers)
        return len(papers)
