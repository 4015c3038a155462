"""Where finding no option proves nothing: a method may be built in, or made of general options."""

from uptake.domain.vocabulary import name_key
from uptake.status.case import Case


def may_be_unnamed(case: Case, release: str | None) -> bool:
    """Of a tree in which nothing was found."""
    if not case.often_unnamed or case.coverage.profiled.get(release or ""):
        return False
    return release is None or not _arrives_after(case, release)


def handing_on_key(case: Case, release: str | None) -> str | None:
    """The key whose choices name the method both before and after a release that does not."""
    if release is None or case.often_unnamed:
        return None
    tags, states = list(case.coverage.releases), case.found.states
    earlier = tags[: tags.index(release)]
    before = [states[tag] for tag in case.usable_releases if tag in earlier]
    after = [states[tag] for tag in case.usable_releases if tag not in earlier]
    if not (before and after and before[-1].settings and after[0].settings):
        return None
    was, now = before[-1].settings[0], after[0].settings[0]
    is_choice = not now.names_program and _is_word(now.value)
    return now.key if is_choice and name_key(was.key) == name_key(now.key) else None


def _is_word(value: str) -> bool:
    return value.isidentifier() and value.lower() not in ("true", "false")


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
