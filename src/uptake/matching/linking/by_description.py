"""Link options whose help text, or the commit that added them, names a method."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from uptake.domain.vocabulary import name_key
from uptake.matching.linking.by_citation import (
    ASIDE,
    born_settings,
    could_be_a_method,
    likeliest_switch,
)
from uptake.matching.linking.context import RuleContext
from uptake.matching.linking.links import LinkedOption, MethodLink, Rank, Rule
from uptake.matching.linking.signatures import DECLARED
from uptake.options.words import ADDS, LONGEST_NAME_WORDS

_WORD = re.compile(r"[\w+*]+")
_WORDS_OF_AN_EXPANSION = 3
_DESCRIPTION_CHARACTERS = 200
_key = lru_cache(maxsize=1 << 16)(name_key)


def by_help_text(context: RuleContext) -> Iterator[LinkedOption]:
    names = _rare_names(context)
    for occurrence in context.unlinked:
        note = occurrence.option.note[:_DESCRIPTION_CHARACTERS]
        is_setting = occurrence.option.kind in DECLARED or occurrence.signature.is_selector
        if note and is_setting and could_be_a_method(occurrence) and not ASIDE.search(note):
            named = _named_in(note, names, any_case=False)
            if len(named) == 1:
                yield LinkedOption(occurrence, MethodLink(named.pop(), Rule.NOTE, Rank.INFERRED))


def by_commit_title(context: RuleContext) -> Iterator[LinkedOption]:
    """A commit titled "Add X" that adds an algorithm option, and no known method, has added X.

    Commits name a household method for any change to it, so those need a new choice of algorithm.
    """
    explained = {context.codebase.birth(occurrence).added.sha for occurrence, _ in context.linked}
    rare = set(_rare_names(context).values())
    for commit, born in born_settings(context).items():
        named = _named_in(commit.subject, context.names, any_case=True)
        if len(named) == 1 and ADDS.search(commit.subject) and commit.sha not in explained:
            occurrence, target = min(born, key=likeliest_switch), named.pop()
            if (occurrence.signature.is_selector and occurrence.signature.value) or target in rare:
                yield LinkedOption(occurrence, MethodLink(target, Rule.COMMIT, Rank.INFERRED))


def _rare_names(context: RuleContext) -> dict[str, str]:
    is_household = context.knowledge.is_household_name
    return {name: target for name, target in context.names.items() if not is_household(name)}


def _named_in(text: str, names: Mapping[str, str], any_case: bool) -> set[str]:
    """Longest names first, so that "Dr. GRPO" is not also GRPO."""
    found, parts, start = dict[str, int](), _WORD.findall(text), 0
    keys = [_key(part) for part in parts]
    while start < len(parts):
        length = 1
        for end in range(min(len(parts), start + LONGEST_NAME_WORDS), start, -1):
            target = names.get("".join(keys[start:end]))
            if target and (any_case or end > start + 1 or not parts[start][1:].islower()):
                length = found[target] = end - start
                break
        start += length
    # An expansion may only describe the method that the text goes on to name.
    return {target for target in found if found[target] < _WORDS_OF_AN_EXPANSION} or set(found)
