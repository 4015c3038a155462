"""Find the names that a paper gives to its own work, in its title and abstract.

A name counts only where the authors claim it: at the head of the title, or as the object of
"we propose", "which we call" and the like. Naming a method is not enough.
"""

import re
from collections.abc import Iterator

from uptake.domain.papers import CoinedName, Paper
from uptake.domain.vocabulary import name_key
from uptake.names.borrowed import is_borrowed
from uptake.names.claims import background, claimed_phrases
from uptake.names.latex import plain_text, spell_greek
from uptake.names.phrases import is_distinctive, read_phrase, spelled_at, words_of

_MAX_NAMES = 8
_MAX_TEXT = 6000
_TITLE_BREAK = re.compile(r" ?: ?| --? |[?!] ")
_WORD_START = re.compile(r"(?<![\w-])\w")
_REPORT = re.compile(r"(?:The )?(.+?) (?:Technical Report|Tech Report|(?:System|Model) Card)$")
_NAME_OF_AN_ALGORITHM = re.compile(
    r"(?!\w+ing |On |A |An |The |Towards? )(?:[A-Z][\w-]* ){1,3}"
    r"(?:(?:Policy|Preference) Optimi[sz]ation|Advantage Estimation|Policy Gradients?)"
)


def coined_names(paper: Paper) -> tuple[CoinedName, ...]:
    """The paper's own names, the main one first."""
    title, abstract = plain_text(paper.title[:_MAX_TEXT]), plain_text(paper.abstract[:_MAX_TEXT])
    found = list(_title_names(title, abstract))
    if claimed := claimed_phrases(abstract):
        # What the opening sentences already discuss was there before this paper.
        known = set(words_of(background(abstract))) - {coined.name for coined in found}
        found += [CoinedName(new.name, new.expansion) for new in claimed if new.name not in known]
    names: dict[str, CoinedName] = {}
    for coined in found:
        first = names.setdefault(key := name_key(coined.name), coined)
        if coined.expansion and not first.expansion:
            names[key] = coined
    own = [_expanded(coined, title, abstract) for coined in names.values()]
    own = [coined for coined in own if not is_borrowed(coined, paper.submitted)]
    own = _without_expansions(own)[:_MAX_NAMES]
    typed = [CoinedName(spell_greek(coined.name), coined.expansion) for coined in own]
    return tuple(dict.fromkeys(own + typed))


def _title_names(title: str, abstract: str) -> Iterator[CoinedName]:
    head, *rest = _TITLE_BREAK.split(title, maxsplit=1)
    if _NAME_OF_AN_ALGORITHM.fullmatch(head):
        yield CoinedName(head)
        return
    if report := _REPORT.match(head):
        head = report[1]
    elif not rest and len(head.split()) > 2:
        return
    phrase = read_phrase(head, 0)
    if phrase and phrase.expansion and phrase.end == len(head):
        yield CoinedName(phrase.name, phrase.expansion)
        return
    words = words_of(head)
    if " ".join(words) != head or not 1 <= len(words) <= 4 or len(head) > 60:
        return
    # A slogan such as "Less is More" stays in the title; a name comes back inside a sentence.
    recurs = not head.islower() and f" {head}" in abstract.replace(f". {head}", "")
    is_one_word = len(words) == 1 and (is_distinctive(head) or title.startswith(f"{head}:"))
    if recurs or is_one_word:
        yield CoinedName(head)


def _expanded(coined: CoinedName, title: str, abstract: str) -> CoinedName:
    """Look for the words behind an acronym beside its other uses, then in the title."""
    if coined.expansion or not is_distinctive(coined.name):
        return coined
    if (at := abstract.find(f"{coined.name} (")) >= 0:
        phrase = read_phrase(abstract, at)
        if phrase and phrase.name == coined.name and phrase.expansion:
            return CoinedName(coined.name, phrase.expansion)
    if sum(map(str.isupper, coined.name)) >= 3:
        for word in _WORD_START.finditer(title):
            if word[0] != coined.name[0]:
                continue
            if expansion := spelled_at(title, word.start(), coined.name):
                return CoinedName(coined.name, expansion)
    return coined


def _without_expansions(names: list[CoinedName]) -> list[CoinedName]:
    """A name that is another's expansion gives its place to that one."""
    by_expansion = {name_key(coined.expansion): coined for coined in names if coined.expansion}
    return list(dict.fromkeys(by_expansion.get(name_key(coined.name), coined) for coined in names))
