"""When a method came, moved, went and came back."""

import datetime as dt
from collections.abc import Sequence

from uptake.domain.code import Commit
from uptake.domain.findings import Event
from uptake.domain.vocabulary import Change
from uptake.matching.codebase import Site

# Code that reaches a framework's other repository within this time was moved, not removed.
_MOVE = dt.timedelta(days=45)


def timeline(sites: Sequence[Site]) -> list[tuple[Event, Site]]:
    """The landing first. Each event comes with a site that shows it."""
    stretches = sorted(_stretches(sites), key=lambda each: each[0].added.time)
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


def _stretches(sites: Sequence[Site]) -> list[tuple[Site, Site]]:
    """The first and last site of each unbroken run within one repository."""
    runs: list[tuple[Site, Site]] = []
    for site in sorted(sites, key=lambda each: (each.facts.name, each.span.first)):
        first, last = runs[-1] if runs else (site, site)
        end = last.span.end
        if not runs or site.facts is not last.facts or (end is not None and site.span.first > end):
            runs.append((site, site))
        elif end is not None and (site.span.end is None or site.span.end > end):
            runs[-1] = (first, site)
    return runs


def _event(change: Change, site: Site, commit: Commit) -> tuple[Event, Site]:
    return Event(change, site.facts.name, commit.sha, commit.date, commit.pull_request), site
