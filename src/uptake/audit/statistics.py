"""Intervals and survival, all at 95%. They are a few lines each, and no page waits for SciPy."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, hypot, log, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class SurvivalStep:
    """By `day`, an estimated `share` has had the event. `at_risk` were still followed that day."""

    day: int
    at_risk: int
    events: int
    share: Estimate


def wilson(successes: int, trials: int) -> Estimate | None:
    """None where there were no trials."""
    if not trials:
        return None
    centre = successes + _Z**2 / 2
    spread = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low = (centre - spread) / (trials + _Z**2) if successes else 0.0
    high = (centre + spread) / (trials + _Z**2) if successes < trials else 1.0
    return Estimate(successes / trials, low, high)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Newcombe's interval for the gap between two shares, from their Wilson intervals."""
    gap = first.value - second.value
    below = hypot(first.value - first.low, second.high - second.value)
    above = hypot(first.high - first.value, second.value - second.low)
    return Estimate(gap, gap - below, gap + above)


def kaplan_meier(event_days: Iterable[int], censored_days: Iterable[int]) -> list[SurvivalStep]:
    """A step per day with an event, with Greenwood's interval on the log-log scale.

    Days are given one for each subject, or already counted.
    """
    events, censored = Counter(event_days), Counter(censored_days)
    at_risk, surviving, variance = events.total() + censored.total(), 1.0, 0.0
    steps = []
    for day in sorted(events.keys() | censored.keys()):
        if count := events[day]:
            surviving *= 1 - count / at_risk
            # Once all have had the event the variance is undefined, and the data bound nothing.
            share = Estimate(1.0, 0.0, 1.0)
            if count < at_risk:
                variance += count / (at_risk * (at_risk - count))
                power = exp(_Z * sqrt(variance) / -log(surviving))
                share = Estimate(1 - surviving, 1 - surviving ** (1 / power), 1 - surviving**power)
            steps.append(SurvivalStep(day, at_risk, count, share))
        at_risk -= count + censored[day]
    return steps
