"""When a method came, moved, went and came back."""

import datetime as dt
from collections.abc import Sequence

from uptake.domain.code import GitCommit
from uptake.domain.findings import Event
from uptake.domain.vocabulary import Change
from uptake.matching.codebase import OptionOccurrence

# Code that reaches a framework's other repository within this time was moved, not removed.
_MOVE = dt.timedelta(days=45)


def timeline(occurrences: Sequence[OptionOccurrence]) -> list[tuple[Event, OptionOccurrence]]:
    """The landing first. Each event comes with an occurrence that shows it."""
    stretches = sorted(_stretches(occurrences), key=lambda pair: pair[0].added.time)
    opener, closer = stretches[0]
    events = [_event(Change.LANDED, opener, opener.added)]
    for first, last in stretches[1:]:
        gone = closer.removed
        if gone is None or (last.removed and last.removed.time <= gone.time):
            continue
        if first.facts is not closer.facts and first.added.time - gone.time <= _MOVE:
            events.append(_event(Change.MOVED, first, first.added))
        else:
            events.append(_event(Change.REMOVED, closer, gone))
            events.append(_event(Change.RETURNED, first, first.added))
        closer = last
    if closer.removed:
        events.append(_event(Change.REMOVED, closer, closer.removed))
    return events


def _stretches(
    occurrences: Sequence[OptionOccurrence],
) -> list[tuple[OptionOccurrence, OptionOccurrence]]:
    """The first and last occurrence of each unbroken run within one repository."""
    runs: list[tuple[OptionOccurrence, OptionOccurrence]] = []
    for occurrence in sorted(
        occurrences, key=lambda occurrence: (occurrence.facts.name, occurrence.span.first)
    ):
        first, last = runs[-1] if runs else (occurrence, occurrence)
        end = last.span.end
        if (
            not runs
            or occurrence.facts is not last.facts
            or (end is not None and occurrence.span.first > end)
        ):
            runs.append((occurrence, occurrence))
        elif end is not None and (occurrence.span.end is None or occurrence.span.end > end):
            runs[-1] = (first, occurrence)
    return runs


def _event(
    change: Change, occurrence: OptionOccurrence, commit: GitCommit
) -> tuple[Event, OptionOccurrence]:
    return Event(
        change, occurrence.facts.name, commit.sha, commit.date, commit.pull_request
    ), occurrence
