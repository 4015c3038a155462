"""A method's issue status in one framework: what is known to be wrong, and what was looked at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from uptake.domain.advisories import Advisory, AdvisoryCoverage

NOT_LOOKED = "We have not looked for known issues"


@dataclass(frozen=True)
class IssueCounts:
    """`open_reports` is None until the threads were read, unless there are some already."""

    version: str
    own: int
    shared: int
    open_reports: int | None
    lowest_release: str | None
    lowest_with_released_fixes: str | None
    lowest_without_own: str | None = None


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
    reports = "threads not read"
    if counts.open_reports is not None:
        reports = _counted(counts.open_reports, "open report")
    if not (coverage or counts.own or counts.shared):
        return f"{NOT_LOOKED}; {reports}."
    return f"{counts.version}: {_known(counts)}; {reports}.{_remedy(counts)} {looked_at(coverage)}"


def looked_at(coverage: AdvisoryCoverage | None) -> str:
    if not coverage:
        return "Its commits await `uptake sync code`."
    if not coverage.read_since:
        return f"Only detected, in commits to {coverage.examined_through}, which misses many."
    is_behind = coverage.read_through != coverage.examined_through
    later = f", the rest only detected, to {coverage.examined_through}" * is_behind
    return f"Commits of {coverage.read_since} to {coverage.read_through} read by a model{later}."


def _known(counts: IssueCounts) -> str:
    if not counts.shared:
        return _counted(counts.own, "known issue")
    own = _counted(counts.own, "known issue")
    return f"{own} of its own, {counts.shared} in shared code that some configs run"


def _remedy(counts: IssueCounts) -> str:
    if not (counts.own or counts.shared):
        return ""
    own = counts.lowest_without_own if counts.own else None
    of_own = f" Its own are gone in {own}." if own and own != counts.lowest_release else ""
    if counts.lowest_release:
        return f" Lowest release free of the known ones: {counts.lowest_release}.{of_own}"
    nearest = counts.lowest_with_released_fixes
    is_elsewhere = nearest and not counts.version.endswith(nearest)
    best = f"; {nearest} has all released fixes" if is_elsewhere else ""
    return f" No release is free of them{best}.{of_own}"


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count > 1)}"
