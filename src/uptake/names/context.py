"""What the words around a name say of it: which paper it goes with, and whether it is a name."""

import re
from collections.abc import Collection

from uptake.names.spelling import is_no_word, words

_ID = r"(\d{4}\.\d{4,5})"
_ANY_ID = re.compile(_ID)
_CITATION = rf"(?:(?:arxiv|paper|pdf|link|preprint|see)\W{{1,6}}){{0,3}}{_ID}"
# What may stand before the name that heads a list item, a table's row or a BibTeX title.
_ITEM = r"^(?:[\W\d]|arxiv|v\d|title\s*=){0,60}+"
_INTRODUCING = "called|named|dubbed|(?:propose|introduce|present)[sd]?"
_KIND_OF_THING = "method|algorithm|paper|framework|objective|loss"
_DETERMINER = "(?:the|an?|our|my|your|their|its|this|that)"
_SHORTEST_STRESSED = 4
_MOST_OCCURRENCES = 50
_REACH = 300


def linked_id(name: str, text: str, among: Collection[str]) -> str | None:
    """The one of these papers that follows the name, or is the only one of the item it heads."""
    for before, after in _surroundings(name, text) if among else ():
        following = re.match(rf"[^\w.;!?]{{0,12}}{_CITATION}", after, re.IGNORECASE)
        in_line = set(_ANY_ID.findall(f"{before} {after}"))
        is_heading = re.fullmatch(_ITEM, before, re.I) and re.match(r"[*} ]*[:|(\]—–;-]", after)
        # In a reference, the title follows the authors.
        is_title = re.search(r"[.,] [\"“*]*$", before) and after.startswith(": ")
        if following and following[1] in among:
            return following[1]
        if (is_heading or is_title) and len(in_line) == 1 and (only := in_line.pop()) in among:
            return str(only)
    return None


def is_plain_capitals(name: str) -> bool:
    """`FAST` and `SLA` may be emphasis or anyone's acronym, as `GSPO` and `RiVER` cannot."""
    return name.isalpha() and name.isupper() and not is_no_word(name)


def is_emphasis(name: str, text: str) -> bool:
    """Wherever it stands it reads as a stressed word: "the REAL problem", "ECHO the config"."""
    if len(name) < _SHORTEST_STRESSED or not is_plain_capitals(name) or is_presented(name, text):
        return False
    return all(
        re.match(rf" {_DETERMINER} ", after)
        or (re.search(rf"\b{_DETERMINER} $", before, re.I) and re.match(" [a-z]", after))
        for before, after in _surroundings(name, text)
    )


def is_part_of_a_longer_name(name: str, text: str) -> bool:
    """Wherever it stands, as `Qwen2` is of `Qwen2.5` and `Drift` of "Gated Drift Optimization"."""
    places, is_word = _surroundings(name, text), name.isalpha() and name.istitle()
    return bool(places) and all(
        re.match(r"\.\d", after)
        or (is_word and (re.search(r"[^.!?]\s[A-Z][a-z]+ $", before) or re.match(" [A-Z]", after)))
        for before, after in places
    )


def is_presented(name: str, text: str) -> bool:
    """The text treats it as the name of a piece of work: it heads an item or is introduced."""
    return any(
        (re.fullmatch(_ITEM, before, re.I) and re.match(r"[* ]*(?:[:|(\]—–]|- |;?\s*$)", after))
        or re.search(rf"\b(?:{_INTRODUCING}|{_KIND_OF_THING})[ ,*]+$", before, re.IGNORECASE)
        or re.match(rf"[* ]+(?:{_KIND_OF_THING}|{_INTRODUCING})\b", after)
        for before, after in _surroundings(name, text)
    )


def _surroundings(name: str, text: str) -> list[tuple[str, str]]:
    """The rest of the line before and after each occurrence."""
    spelled = r"[\W_]{1,3}".join(map(re.escape, words(name)))
    found = []
    for occurrence in re.finditer(spelled, text):
        start, end = occurrence.span()
        before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
        if not re.search(r"[A-Za-z0-9]", before[-1:] + after[:1]):
            found.append((before.rpartition("\n")[2], after.partition("\n")[0]))
        if len(found) == _MOST_OCCURRENCES:
            break
    return found
