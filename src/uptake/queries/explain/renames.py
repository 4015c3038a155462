"""The spelling that took the place of the one that an input uses."""

from uptake.options.words import words
from uptake.queries.explain.config import Given, is_unset, numbers, same_value
from uptake.queries.explain.offers import Kind, Offers, Way
from uptake.queries.explain.wishes import Wish


def renamed_to(wish: Wish, offers: Offers) -> str | None:
    """For another release's key. Only a setting which that release lacks can have replaced it."""
    if not (old := wish.way):
        return None
    new = [
        each
        for each in offers.here[wish.slug].ways
        if each.kind is not Kind.PROGRAM
        and each.setting.key.startswith("--") == old.setting.key.startswith("--")
        and not any(_is_same(each, other) for other in wish.offer.ways)
    ]
    best = max(new, key=lambda each: _likeness(old, each), default=None)
    if not best or not any(likeness := _likeness(old, best)):
        return None
    # An unlike key that stands, or once stood, beside the old one is only a second way in.
    beside = (
        way
        for there in offers.elsewhere[wish.slug]
        if offers.way_of(wish.given, there)
        for way in there.ways
    )
    is_still_a_key = best.path != old.path and any(each.path == old.path for each in offers.ways)
    if not any(likeness[:-1]) and (is_still_a_key or any(_is_same(best, each) for each in beside)):
        return None
    return _respelled(wish.given, old, best)


def replaced_by(wish: Wish, offers: Offers) -> str | None:
    """A key that lost its default when a like one arrived is kept only for old configs."""
    way = wish.way
    if not way or not is_unset(way.setting.default or "unknown"):
        return None
    for there in offers.elsewhere[wish.slug]:
        old = offers.way_of(wish.given, there)
        if there.release in offers.earlier and old and numbers(old.setting.default or ""):
            for each in wish.offer.ways:
                is_new = all(each.path != other.path for other in there.ways)
                if is_new and each.kind is way.kind and way.shares_stem(each):
                    return _respelled(wish.given, way, each)
    return None


def _respelled(given: Given, old: Way, new: Way) -> str:
    """The new setting, with the input's own value where both keys take the same."""
    text, value = new.setting.text, new.setting.value
    if old.kind is not new.kind or old.kind is Kind.CHOICE or not given.is_known:
        return text
    before, found, after = text.rpartition(value)
    is_alike = same_value(old.setting.value, value) or old.path[-1] == new.path[-1]
    return before + given.value + after if found and is_alike else text


def _is_same(one: Way, other: Way) -> bool:
    is_choice = Kind.CHOICE in (one.kind, other.kind)
    return one.path == other.path and (not is_choice or one.setting.value == other.setting.value)


def _likeness(old: Way, new: Way) -> tuple[bool, ...]:
    is_alike = old.kind is new.kind
    same_choice = is_alike and old.kind is Kind.CHOICE and old.setting.value == new.setting.value
    return (
        same_choice,
        old.path[-1] == new.path[-1],
        is_alike and len(set(words(old.path[-1])) & set(words(" ".join(new.path)))) >= 2,
        old.is_first and new.is_first,
    )
