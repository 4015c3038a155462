"""Where finding no option proves nothing: a method may be built in, or made of general options."""

from uptake.status.case import Case


def may_be_unnamed(case: Case, release: str | None) -> bool:
    """Of a tree in which nothing was found."""
    if not case.often_unnamed or case.coverage.profiled.get(release or ""):
        return False
    return release is None or not _arrives_after(case, release)


def _arrives_after(case: Case, release: str) -> bool:
    found, dates = case.found.implementation, case.coverage.releases
    tags = list(dates)
    first = tags.index(case.usable_releases[0]) if case.usable_releases else len(tags)
    if not found or first <= tags.index(release):
        return False
    if case.coverage.profiled.get(tags[first - 1]):
        return True
    # An option may have come only after the method was built in.
    came_first = first == len(tags) or found.date <= dates[tags[first]]
    return came_first and not found.date_is_upper_bound
