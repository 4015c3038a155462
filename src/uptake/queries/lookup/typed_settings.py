"""Which methods a setting selects, as a user types it in any framework's syntax."""

import re

from sqlalchemy import bindparam, select

from uptake.domain.vocabulary import name_key
from uptake.queries.base import columns
from uptake.queries.method import summary as methods
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ImplementationRow, MethodKeyRow

_key = columns(MethodKeyRow)
_BY_KEY = select(_key.method).where(_key.key == bindparam("key"))
_NUMBER = re.compile(r"-?[\d.]+(?:e-?\d+)?", re.IGNORECASE)
_ANY_NUMBER = "#"
_ASSIGNMENT = re.compile(
    r"""(?:\w+\()? (?:\+{1,2}|--)? (?P<key>[\w.-]+)
        (?: (?:\s*[=:]\s*|\s+) ["']? (?P<value>[^\s"'()]+) ["']? )? [,)]?""",
    re.VERBOSE,
)


def selected_by(snapshot: Snapshot, text: str) -> list[MethodSummary]:
    """`loss_mode=gspo`, `--eps-clip-high 0.28` or `GRPOConfig(loss_type="cispo")`."""
    typed = _ASSIGNMENT.fullmatch(text)
    if not typed or not re.search(r"[=:_.]|^--", text):
        return []
    key, value = _path(typed["key"]), _value(typed["value"] or "")
    # Many methods have a `beta`: one word and a number single out none.
    vague = value in ("", _ANY_NUMBER) and typed["key"].isalnum()
    slugs = {
        slug
        for slug, known_key, known_value in snapshot.remember(_load_selectors)
        if not vague and _selects(key, value, known_key, known_value)
    }
    if not slugs:
        # The key is no answer where a word is given: `loss_mode=unheard_of` selects nothing.
        word = key.split(".")[-2] if value in ("", _ANY_NUMBER, "true") else value
        slugs = set(snapshot.connection.scalars(_BY_KEY, {"key": word}))
        return [method for method in methods.by_slug(snapshot, slugs) if method.implemented_in]
    return methods.by_slug(snapshot, slugs)


def selected_in_words(snapshot: Snapshot, text: str) -> set[str]:
    """The slugs whose selecting setting holds every word, as in "sequence level importance"."""
    words = [*filter(None, map(name_key, text.split()))]
    return {
        slug
        for slug, key, value in (snapshot.remember(_load_selectors) if len(words) > 1 else ())
        if all(len(word) > 2 and word in key + value for word in words)
    }


def _selects(key: str, value: str, known_key: str, known_value: str) -> bool:
    if not value:
        return key in known_key or key.endswith(known_key)
    return value == known_value and (known_key.endswith(key) or key.endswith(known_key))


def _path(key: str) -> str:
    """With a dot at each end, so that only whole parts match."""
    return f".{'.'.join(map(name_key, key.split('.')))}."


def _value(typed: str) -> str:
    return _ANY_NUMBER if _NUMBER.fullmatch(typed) else name_key(typed)


def _load_selectors(snapshot: Snapshot) -> set[tuple[str, str, str]]:
    link = columns(ImplementationRow)
    return {
        (slug, _path(settings[0]["key"]), _value(settings[0]["value"]))
        for slug, settings in snapshot.connection.execute(select(link.method, link.settings))
        if settings
    }
