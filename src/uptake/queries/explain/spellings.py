"""What the catalog makes of a setting, in whichever framework it is written."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from uptake.catalog.loading import load_catalog
from uptake.catalog.spellings import Spelling
from uptake.domain.code import Option, OptionKind, Span
from uptake.domain.vocabulary import Origin, name_key
from uptake.matching.linking.by_spelling import SpellingIndex
from uptake.matching.linking.links import MethodLink, Rule
from uptake.matching.linking.signatures import signature_of
from uptake.queries.explain.config import Given, is_boolean, is_unset, numbers
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot


@dataclass
class Spelled:
    """By slug, the spellings that select a method, and the methods that the key only tunes."""

    selects: dict[str, Spelling] = field(default_factory=dict)
    tunes: set[str] = field(default_factory=set)


class Spellings:
    """Its indexes remember every key that they see, so one serves one input."""

    def __init__(self, snapshot: Snapshot) -> None:
        options, related, self._named = snapshot.remember(_load)
        self._options, self._related = SpellingIndex(options), SpellingIndex(related)

    def of_setting(self, given: Given) -> Spelled:
        spelled = Spelled()
        for span in _spans(given):
            if not (signature := signature_of(span)):
                continue
            if signature.is_selector and (slug := self._named.get(name_key(signature.value))):
                spelled.selects.setdefault(slug, Spelling("*", signature.value))
            for spelling, link in self._options.matches(span, signature):
                spelled.selects.setdefault(link.target, spelling)
            spelled.tunes |= {link.target for _, link in self._related.matches(span, signature)}
        return spelled

    def of_function(self, name: str) -> set[str]:
        span = Span("", Option(OptionKind.FUNCTION, value=name), 0, 0, 0)
        signature = signature_of(span)
        return (
            {link.target for _, link in self._options.matches(span, signature)}
            if signature
            else set()
        )


def _spans(given: Given) -> Iterator[Span]:
    """The setting as the options that a framework would declare for it."""
    key, value = ".".join(given.path), given.value
    if given.is_known and not is_boolean(value) and not numbers(value):
        for choice in given.choices:
            yield Span("", Option(OptionKind.FIELD, key, choice), 0, 0, 0)
    is_switch = is_boolean(value) or value in ("0", "1") or not given.is_known
    if is_switch or not is_unset(value):
        yield Span("", Option(OptionKind.FIELD, key, type="bool" if is_switch else ""), 0, 0, 0)


_Linked = list[tuple[Spelling, MethodLink]]


def _load(snapshot: Snapshot) -> tuple[_Linked, _Linked, dict[str, str]]:
    known = every_method(snapshot)
    entries = {slug: each for slug, each in load_catalog().methods.items() if slug in known}
    options, related = (
        [
            (spelling, MethodLink(slug, Rule.SPELLING, 0))
            for slug, entry in entries.items()
            for spelling in getattr(entry, name)
        ]
        for name in ("options", "related_options")
    )
    curated = (each for each in known.values() if each.origin != Origin.DISCOVERY)
    named = {name_key(name): each.slug for each in curated for name in (*each.aliases, each.name)}
    return options, related, named
