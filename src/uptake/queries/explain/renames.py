"""The spelling that took the place of the one that an input uses."""

from uptake.domain.usage import Setting
from uptake.queries.explain.config import Given, same_value
from uptake.queries.explain.offers import Kind, Offer, Offers, Way


def respelling(given: Given, slug: str, offers: Offers) -> tuple[str, str | None] | None:
    """The setting to use here, and the release that changed it (None for the default branch)."""
    here = offers.here[slug]
    forth, back = [], []
    for step in offers.renames[slug]:
        if (step.release or None) in offers.later:
            back.append((step.new, step.old, step.release))
        else:
            forth.append((step.old, step.new, step.release))
    for path in (forth, back[::-1]):
        first: Setting | None = None
        current, release = None, ""
        for old, new, changed_in in path:
            if old and current and old.key == current.key:
                current = new
            elif old and not current and _spells(given, Way(old, True), offers, here):
                first, current, release = old, new, changed_in
        way = next((way for way in here.ways if current and way.setting.key == current.key), None)
        if first and way and not _is_exactly(given, way):
            return _respelled(given, Way(first, True), way), release or None
    return None


def _spells(given: Given, old: Way, offers: Offers, here: Offer) -> bool:
    """A file that is merged into a larger config holds only the end of a key."""
    if _is_exactly(given, old):
        return True
    own = offers.way_of(given, here)
    is_like = offers.way_of(given, Offer(None, True, None, (old,), ()))
    return bool(is_like) and (not own or own.path == old.path)


def _is_exactly(given: Given, way: Way) -> bool:
    is_chosen = any(same_value(choice, way.setting.value) for choice in given.choices)
    return given.path == way.path and (way.kind is not Kind.CHOICE or is_chosen)


def _respelled(given: Given, old: Way, new: Way) -> str:
    """The new setting, with the input's own value where both keys take the same."""
    text, value = new.setting.text, new.setting.value
    if old.kind is not new.kind or old.kind in (Kind.CHOICE, Kind.PROGRAM) or not given.is_known:
        return text
    before, found, after = text.rpartition(value)
    is_alike = same_value(old.setting.value, value) or old.path[-1] == new.path[-1]
    return before + given.value + after if found and is_alike else text
