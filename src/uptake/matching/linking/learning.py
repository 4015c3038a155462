"""What citations in one framework teach about the others."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from uptake.domain.code import OptionKind
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import Codebase, Way
from uptake.matching.known import Knowledge
from uptake.matching.linking.by_name import name_uses
from uptake.matching.linking.forms import Form, Shape
from uptake.matching.linking.homonyms import Usage
from uptake.matching.linking.links import Link, Rank, Rule
from uptake.options.words import ALGORITHM_WORDS, words

Alias = tuple[str, str]
Births = Mapping[Alias, dt.date]
_Key = TypeVar("_Key", bound=Hashable)
_ANY_SELECTOR = "*"
_PLAIN_VALUES = {"sequence", "token", "batch", "group", "mean", "sum", "none"}
_FEWEST_TELLING_WORDS = 3


@lru_cache(maxsize=1 << 17)
def alias_of(form: Form) -> Alias:
    """What stays the same when another framework borrows the option."""
    if form.is_selector and form.value and form.value not in _PLAIN_VALUES:
        return _ANY_SELECTOR, form.value
    return " ".join(sorted(words(form.identity[0]))), form.value


def first_seen(codebases: Iterable[Codebase]) -> Births:
    births: dict[Alias, dt.date] = {}
    for codebase in codebases:
        for form in {form for _, form in codebase.ways}:
            alias, date = alias_of(form), codebase.known_since(codebase.birth(form))
            births[alias] = min(date, births.get(alias, date))
    return births


def established_names(usages: Iterable[Usage], knowledge: Knowledge) -> dict[str, str]:
    """The paper that most frameworks which cite one mean by a name."""
    supported = ((usage, usage.supported(knowledge.names[usage.key])) for usage in usages)
    return _majorities(
        (usage.key, found[0].target)
        for usage, found in supported
        if len(found) == 1 and usage.is_whole
    )


def undoubted_names(
    codebase: Codebase, knowledge: Knowledge, established: Mapping[str, str]
) -> dict[str, str]:
    """Names that this framework's prose can mean only one way: by the catalog, or by citations."""
    names = dict(established)
    for target in filter(None, map(knowledge.target_of, sorted(codebase.cited))):
        if target not in knowledge.catalog and knowledge.papers[target].subject:
            for name in knowledge.names_of(target):
                names.setdefault(name_key(name), target)
    names |= {name_key(entry.name): slug for slug, entry in knowledge.catalog.items()}
    common = {slug for slug, entry in knowledge.catalog.items() if entry.common_name}
    return {
        key: target
        for key, target in names.items()
        if len(key) > 2 and target not in common and not knowledge.is_common_word(key)
    }


class Aliases:
    """Spellings that citations tie to one method, and that say enough to be carried over."""

    def __init__(self, linked: Iterable[tuple[Way, Link]], knowledge: Knowledge) -> None:
        self._targets = _majorities(
            (alias_of(form), link.target)
            for (_, form), link in linked
            if link.rule in (Rule.CITATION, Rule.COMMIT) and _is_telling(form, knowledge)
        )
        self.names = {
            value.replace("_", ""): target
            for (key, value), target in self._targets.items()
            if key == _ANY_SELECTOR
        }

    def links(self, unlinked: Iterable[Way]) -> Iterator[tuple[Form, Link]]:
        for site, form in unlinked:
            if site.span.option.kind is OptionKind.DOCUMENTED:
                continue
            if target := self._targets.get(alias_of(form)):
                yield form, Link(target, Rule.ALIAS, Rank.INFERRED)
            elif form.shape is Shape.CLASS:
                for use in name_uses(site, form, self.names):
                    yield form, Link(self.names[use.key], Rule.ALIAS, Rank.CLASS)


def _is_telling(form: Form, knowledge: Knowledge) -> bool:
    if alias_of(form)[0] == _ANY_SELECTOR:
        is_word = knowledge.is_common_word(form.value) or form.value in ALGORITHM_WORDS
        return not is_word and not knowledge.is_household_name(form.value)
    return len(words(" ".join(form.identity))) >= _FEWEST_TELLING_WORDS


def _majorities(votes: Iterable[tuple[_Key, str]]) -> dict[_Key, str]:
    counted: dict[_Key, Counter[str]] = defaultdict(Counter)
    for key, target in votes:
        counted[key][target] += 1
    leaders = ((key, *counts.most_common(1)[0], counts.total()) for key, counts in counted.items())
    return {key: target for key, target, count, total in leaders if count * 3 > total * 2}
