"""A method's issue status in one framework: what is known to be wrong, and what was looked at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from uptake.domain.advisories import Advisory, AdvisoryCoverage

NOT_LOOKED = "We have not looked for known issues"


@dataclass(frozen=True)
class IssueCounts:
    """`open_reports` is None until the threads were read, unless there are some already.

    Where no release is free of the issues, `nearest` is the lowest with all their released fixes,
    and has `left_in_nearest` of them.
    """

    version: str
    own: int
    shared: int
    open_reports: int | None
    lowest_release: str | None = None
    lowest_without_own: str | None = None
    nearest: str | None = None
    left_in_nearest: int = 0


def lowest_release_without(issues: Iterable[Advisory], usable: Sequence[str]) -> str | None:
    """The first of the `usable` releases from which on none has one of the `issues`.

    A fault that was fixed before any release is in none, so it raises nothing.
    """
    affected = {tag for issue in issues for tag in issue.affected}
    lowest = None
    for tag in reversed(usable):
        if tag in affected:
            break
        lowest = tag
    return lowest


def status_line(counts: IssueCounts, coverage: AdvisoryCoverage | None) -> str:
    reports = "bug reports not read"
    if counts.open_reports is not None:
        reports = _counted(counts.open_reports, "open report")
    if not (coverage or counts.own or counts.shared):
        return f"{NOT_LOOKED}; {reports}."
    return f"{counts.version}: {_known(counts)}; {reports}.{_remedy(counts)} {looked_at(coverage)}"


def brief_line(counts: IssueCounts, coverage: AdvisoryCoverage | None) -> str:
    """For a table of frameworks."""
    reports = f"; {_counted(counts.open_reports, 'open report')}" if counts.open_reports else ""
    if not (coverage or counts.own or counts.shared):
        return f"{NOT_LOOKED}{reports}"
    detected = "" if coverage and coverage.read_since else " (only detected)"
    return f"{counts.version}: {_known(counts)}{detected}{reports}"


def looked_at(coverage: AdvisoryCoverage | None) -> str:
    if not coverage:
        return "Its commits await `uptake sync code`."
    if not coverage.read_since:
        return f"Only detected, in commits to {coverage.examined_through}, which misses many."
    is_behind = coverage.read_through != coverage.examined_through
    later = f", the rest only detected, to {coverage.examined_through}" * is_behind
    return f"Commits of {coverage.read_since} to {coverage.read_through} read by a model{later}."


def _known(counts: IssueCounts) -> str:
    own = _counted(counts.own, "known issue")
    if not counts.shared:
        return own
    gone = counts.lowest_without_own if counts.own else None
    until = f" (gone in {gone})" if gone and gone != counts.lowest_release else ""
    return f"{own} of its own{until}, {counts.shared} in shared code"


def _remedy(counts: IssueCounts) -> str:
    if not (counts.own or counts.shared):
        return ""
    if counts.lowest_release:
        return f" Lowest release free of the known ones: {counts.lowest_release}."
    if counts.nearest and counts.left_in_nearest < counts.own + counts.shared:
        return (
            f" No release is free of known issues; {counts.nearest} has {counts.left_in_nearest}."
        )
    return " No release is free of known issues."


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count > 1)}"
