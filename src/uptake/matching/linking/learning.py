"""What citations in one framework teach about the others."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from uptake.domain.code import OptionKind
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.known import Knowledge
from uptake.matching.linking.by_name import name_uses
from uptake.matching.linking.homonyms import NameUsage
from uptake.matching.linking.links import LinkedOption, MethodLink, Rank, Rule
from uptake.matching.linking.signatures import Shape, Signature
from uptake.options.words import ALGORITHM_WORDS, words

Alias = tuple[str, str]
Births = Mapping[Alias, dt.date]
_Key = TypeVar("_Key", bound=Hashable)
_ANY_SELECTOR = "*"
_PLAIN_VALUES = {"sequence", "token", "batch", "group", "mean", "sum", "none"}
_FEWEST_TELLING_WORDS = 3


@lru_cache(maxsize=1 << 17)
def alias_of(signature: Signature) -> Alias:
    """What stays the same when another framework borrows the option."""
    if signature.is_selector and signature.value and signature.value not in _PLAIN_VALUES:
        return _ANY_SELECTOR, signature.value
    return " ".join(sorted(words(signature.identity[0]))), signature.value


def first_seen(codebases: Iterable[Codebase]) -> Births:
    births: dict[Alias, dt.date] = {}
    for codebase in codebases:
        for occurrence in {
            occurrence.signature: occurrence for occurrence in codebase.options
        }.values():
            alias, date = (
                alias_of(occurrence.signature),
                codebase.known_since(codebase.birth(occurrence)),
            )
            births[alias] = min(date, births.get(alias, date))
    return births


def established_names(usages: Iterable[NameUsage], knowledge: Knowledge) -> dict[str, str]:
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
    for slug, entry in knowledge.catalog.items():
        names |= dict.fromkeys(map(name_key, filter(None, (entry.name, entry.expansion))), slug)
    common = {slug for slug, entry in knowledge.catalog.items() if entry.common_name}
    return {
        key: target
        for key, target in names.items()
        if len(key) > 2 and target not in common and not knowledge.is_common_word(key)
    }


class Aliases:
    """Spellings that citations tie to one method, and that say enough to be carried over."""

    def __init__(self, linked: Iterable[LinkedOption], knowledge: Knowledge) -> None:
        self._targets = _majorities(
            (alias_of(occurrence.signature), link.target)
            for occurrence, link in linked
            if link.rule in (Rule.CITATION, Rule.COMMIT)
            and _is_telling(occurrence.signature, knowledge)
        )
        self.names = {
            value.replace("_", ""): target
            for (key, value), target in self._targets.items()
            if key == _ANY_SELECTOR
        }

    def links(self, unlinked: Iterable[OptionOccurrence]) -> Iterator[LinkedOption]:
        for occurrence in unlinked:
            if occurrence.option.kind is OptionKind.DOCUMENTED:
                continue
            if target := self._targets.get(alias_of(occurrence.signature)):
                yield LinkedOption(occurrence, MethodLink(target, Rule.ALIAS, Rank.INFERRED))
            elif occurrence.signature.shape is Shape.CLASS:
                for use in name_uses(occurrence, self.names):
                    link = MethodLink(self.names[use.key], Rule.ALIAS, Rank.CLASS)
                    yield LinkedOption(occurrence, link)


def _is_telling(signature: Signature, knowledge: Knowledge) -> bool:
    if alias_of(signature)[0] == _ANY_SELECTOR:
        is_word = knowledge.is_common_word(signature.value) or signature.value in ALGORITHM_WORDS
        return not is_word and not knowledge.is_household_name(signature.value)
    return len(words(" ".join(signature.identity))) >= _FEWEST_TELLING_WORDS


def _majorities(votes: Iterable[tuple[_Key, str]]) -> dict[_Key, str]:
    counted: dict[_Key, Counter[str]] = defaultdict(Counter)
    for key, target in votes:
        counted[key][target] += 1
    leaders = ((key, *counts.most_common(1)[0], counts.total()) for key, counts in counted.items())
    return {key: target for key, target, count, total in leaders if count * 3 > total * 2}
