"""Link options whose help text, or the commit that added them, names a method."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from uptake.domain.code import OptionKind
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import Codebase, Way
from uptake.matching.linking.by_citation import (
    ASIDE,
    adds_one_thing,
    could_be_a_method,
    likeliest_switch,
)
from uptake.matching.linking.forms import DECLARED, Form, Shape
from uptake.matching.linking.links import Link, Rank, Rule

_WORD = re.compile(r"[\w+*]+")
_LONGEST_NAME_WORDS = 4
_ADDS = re.compile(r"\b(?:add|feat|support|implement|introduc|integrat)", re.IGNORECASE)
_DESCRIPTION_CHARACTERS = 200
_key = lru_cache(maxsize=1 << 16)(name_key)


def links_by_note(unlinked: Sequence[Way], names: Mapping[str, str]) -> Iterator[tuple[Form, Link]]:
    """`names` has the target of each name whose meaning here is beyond doubt."""
    for site, form in unlinked:
        note = site.span.option.note[:_DESCRIPTION_CHARACTERS]
        is_setting = site.span.option.kind in DECLARED or form.is_selector
        if note and is_setting and could_be_a_method(site, form) and not ASIDE.search(note):
            named = _named_in(note, names, any_case=False)
            if len(named) == 1:
                yield form, Link(named.pop(), Rule.NOTE, Rank.INFERRED)


def links_by_subject(
    codebase: Codebase, unlinked: Sequence[Way], names: Mapping[str, str], rare: Mapping[str, str]
) -> Iterator[tuple[Form, Link]]:
    """A commit titled "Add X" that adds an algorithm option has added X.

    Commits name a household method for any change to it, so those need a new choice of algorithm.
    """
    added: dict[str, list[Way]] = defaultdict(list)
    for site, form in unlinked:
        is_setting = form.shape in (Shape.KEY, Shape.CHOICE) and form.is_algorithmic
        if is_setting and site.span.option.kind is not OptionKind.READ:
            added[site.added.sha].append((site, form))
    for ways in added.values():
        commit = ways[0][0].added
        named = _named_in(commit.subject, names, any_case=True)
        if len(named) == 1 and _ADDS.search(commit.subject):
            new = [way for way in ways if codebase.birth(way[1]).added is commit]
            if adds_one_thing(commit, new):
                _, form = min(new, key=likeliest_switch)
                target = named.pop()
                if (form.is_selector and form.value) or target in rare.values():
                    yield form, Link(target, Rule.COMMIT, Rank.INFERRED)


def _named_in(text: str, names: Mapping[str, str], any_case: bool) -> set[str]:
    """Longest names first, so that "Dr. GRPO" is not also GRPO."""
    found, parts, start = set(), _WORD.findall(text), 0
    keys = [_key(part) for part in parts]
    while start < len(parts):
        length = 1
        for end in range(min(len(parts), start + _LONGEST_NAME_WORDS), start, -1):
            target = names.get("".join(keys[start:end]))
            if target and (any_case or end > start + 1 or not parts[start][1:].islower()):
                found.add(target)
                length = end - start
                break
        start += length
    return found
