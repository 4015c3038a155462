"""Read one name, with its expansion, at a given place in a sentence."""

import re
from dataclasses import dataclass

from uptake.names.acronyms import (
    expansion_ending,
    expansion_starting,
    is_capitalised,
    is_small_word,
)

WORD = r"(?:Dr\. ?)?[^\W_](?:[\w@&/#*+-]|\.(?=\w)|'(?=[a-z]))*"
_WORDS = re.compile(rf"{WORD}(?: {WORD}){{0,13}}")
_WORD = re.compile(WORD)
_BRACKET = re.compile(r'"? ?\(([^()]{1,160})\)')
_ABBREVIATED = re.compile(
    r'^(?:i\.e\.,? |or |a\.k\.a\. |(?:short|stands) for |abbr\w*\.? (?:as )?|termed |called |named '
    r'|dubbed )|,? for short$|[,;] (?:pronounced|read).*|"'
)  # fmt: skip
_GLOSS = re.compile(
    r"(?:,|:| --?) ?(?:short for |(?:which )?stands for |an? |the )?(?:novel |new )?"
)
_ALIAS = re.compile(
    rf',? (?:or|abbreviated(?: as)?|dubbed|termed|or simply) "?({WORD})|, ({WORD}),'
)
_JOINING_WORDS = frozenset(
    {"of", "with", "via", "and", "from", "as", "in", "for", "through", "the"}
)
_MAX_NAME_LENGTH = 80


@dataclass(frozen=True, slots=True)
class Phrase:
    name: str
    expansion: str | None
    end: int


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def is_distinctive(word: str) -> bool:
    """Whether a word cannot be plain English: `GSPO`, `vLLM`, `R3`, `λ-return`."""
    return not word[0].isdigit() or sum(map(str.isupper, word)) > 1 if _has_mark(word) else False


def read_phrase(text: str, start: int) -> Phrase | None:
    """The name that begins at `start`: `NAME`, `NAME (Its Words)` or `Its Words (NAME)`."""
    run = _WORDS.match(text, start)
    if run is None:
        return None
    words = words_of(run[0])
    named = _leading_name(words)
    bracket = _BRACKET.match(text, run.end())
    if bracket and (phrase := _with_bracket(words, named, bracket)):
        return phrase
    name = " ".join(named)
    if not named or len(name) > _MAX_NAME_LENGTH:
        return None
    end = start + len(name)
    if len(named) > 1 and (alias := _ALIAS.match(text, end)):
        short = alias[1] or alias[2]
        if is_distinctive(short) and expansion_ending(named, short) == named:
            return Phrase(short, name, alias.end())
    gloss = _GLOSS.match(text, end)
    return Phrase(name, spelled_at(text, gloss.end(), name) if gloss else None, end)


def spelled_at(text: str, start: int, acronym: str) -> str | None:
    """The words at `start`, if they spell `acronym`."""
    run = _WORDS.match(text, start)
    if run is None or not is_distinctive(acronym):
        return None
    words = expansion_starting(words_of(run[0]), acronym)
    return " ".join(words) if words and acronym not in words else None


def _has_mark(word: str) -> bool:
    tails = [part[1:] for part in word.split("-")]
    return (
        any(letter.isupper() for tail in tails for letter in tail)
        or (any(map(str.isdigit, word)) and any(map(str.isupper, word)))
        or any("α" <= letter.lower() <= "ω" or letter in "+*@" for letter in word)
    )


def _leading_name(words: list[str]) -> list[str]:
    """The capitalised words at the start. A joining word counts only between plain ones."""
    name: list[str] = []
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else "a"
        if _is_named(word) or (name and word[0].isdigit() and not is_small_word(name[-1])):
            name.append(word)
        elif (
            word in _JOINING_WORDS
            and name
            and not (len(name) == 1 and (is_distinctive(name[0]) or word in {"for", "and", "in"}))
            and following[0].isupper()
            and (word not in {"for", "in"} and not is_distinctive(following))
        ):
            name.append(word)
        else:
            break
    return name


def _is_named(word: str) -> bool:
    return word[0].isupper() or is_distinctive(word)


def _with_bracket(words: list[str], named: list[str], bracket: re.Match[str]) -> Phrase | None:
    inside = _ABBREVIATED.sub("", bracket[1]).strip()
    inner, outer = words_of(inside), " ".join(words)
    if not inner or len(outer) > 160:
        return None
    is_short = len(inner) <= 2 and " ".join(inner) == inside and len(inside) < len(outer)
    if is_short and _is_named(inner[0]) and _is_named(inner[-1]):
        spelled = expansion_ending(words, inside)
        if spelled == words or (
            is_capitalised(words) and len(words) > 1 and not _has_own(words, spelled)
        ):
            return Phrase(inside, outer, bracket.end())
    elif named == words and len(named) <= 3 and len(inner) > 1:
        if expansion_ending(inner, outer) or (is_capitalised(inner) and "," not in inside):
            return Phrase(outer, inside, bracket.end())
    return None


def _has_own(words: list[str], spelled: list[str]) -> bool:
    """In `Foo for Large Language Models (LLMs)` the bracket belongs to the last words alone."""
    return bool(spelled) and is_small_word(words[-len(spelled) - 1])
