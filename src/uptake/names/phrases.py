"""Read one name, with its expansion, at a given place in a sentence."""

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from uptake.names.acronyms import (
    expansion_ending,
    expansion_starting,
    is_capitalised,
    is_small_word,
)

WORD = r"(?:Dr\. ?)?[^\W_](?:[\w@&/#*+]|-(?!-)|\.(?=\w)|'(?=[a-z]))*+"
_WORDS = re.compile(rf"{WORD}(?: {WORD}){{0,13}}")
_WORD = re.compile(WORD)
_BRACKET = re.compile(r'"? ?\(([^()]{1,160})\)')
_ABBREVIATED = re.compile(
    r"^(?:i\.e\.,?|or|a\.k\.a\.|(?:short|stands) for|abbr\w*\.?(?: as)?"
    r"|termed|called|named|dubbed) "
    r'|,? for short$|[,;] (?:pronounced|read).*|"'
)
_GLOSS = re.compile(
    r"(?:,|:| --?) ?(?:short for |(?:which )?stands for |or |an? |the )?(?:novel |new )?"
    r"(?:(?:framework|method|algorithm|approach) for (?:the )?(?=[A-Z]))?"
)
_ALIAS = re.compile(rf',? (?:or simply|or|abbreviated(?: as)?|dubbed|termed) "?({WORD})|, ({WORD})')
_CLAUSE_BREAK = re.compile(r'[,;:()"]|\. | --? |--')
_SIZE = re.compile(r"\d[\d.]*[BMK]")
_JOINING_WORDS = frozenset({"of", "with", "via", "and", "from", "as", "through"})
_LEADING_WORDS = frozenset({"a", "an", "the", "and", "A", "An", "The", "with", "via", "by", "to"})
_MAX_LENGTH = 120


@dataclass(frozen=True, slots=True)
class Phrase:
    name: str
    expansion: str | None
    end: int


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def is_distinctive(word: str) -> bool:
    """Whether a word cannot be plain English: `GSPO`, `vLLM`, `R3`, `λ-return`, but not `7B`."""
    capitals = sum(map(str.isupper, word))
    if word[0].isdigit():
        return capitals > 1
    return (
        any(letter.isupper() for part in re.split("[- ]", word) for letter in part[1:])
        or (capitals > 0 and any(map(str.isdigit, word)))
        or any("α" <= letter.lower() <= "ω" or letter in "+*@" for letter in word)
    )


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
    if not named or len(name) > _MAX_LENGTH:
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
    words = list(takewhile(lambda word: word not in (*acronym.split(), "that"), words_of(run[0])))
    return " ".join(expansion_starting(words, acronym)) or None


def defined_by(text: str, bracket: re.Match[str]) -> Phrase | None:
    """The acronym in the first group of `bracket`, with the words before it that it stands for."""
    acronym = bracket[1]
    if not is_distinctive(acronym):
        return None
    words = words_of(_CLAUSE_BREAK.split(text[max(0, bracket.start() - 200) : bracket.start()])[-1])
    words = list(dropwhile(_LEADING_WORDS.__contains__, words))
    if is_capitalised(words) and 1 < len(words) < 9:
        return Phrase(acronym, " ".join(_own_words(words, acronym)), bracket.end())
    spelled = expansion_ending(words, acronym)
    return Phrase(acronym, " ".join(spelled), bracket.end()) if spelled else None


def _leading_name(words: list[str]) -> list[str]:
    """The capitalised words at the start. A joining word counts only between plain ones."""
    name: list[str] = []
    for word, following in zip(words, [*words[1:], "a"], strict=True):
        is_version = word[0].isdigit() and not _SIZE.fullmatch(word)
        joins = (
            word in _JOINING_WORDS
            and following[0].isupper()
            and not is_distinctive(following)
            and not (len(name) == 1 and (is_distinctive(name[0]) or word == "and"))
        )
        if not _is_named(word) and not (name and (is_version or joins)):
            break
        name.append(word)
    return name


def _is_named(word: str) -> bool:
    return word[0].isupper() or is_distinctive(word)


def _with_bracket(words: list[str], named: list[str], bracket: re.Match[str]) -> Phrase | None:
    inside = _ABBREVIATED.sub("", bracket[1]).strip()
    inner, outer = words_of(inside), " ".join(words)
    if not inner or len(outer) > _MAX_LENGTH:
        return None
    is_short = len(inner) <= 2 and " ".join(inner) == inside and len(inside) < len(outer)
    if is_short and all(map(_is_named, inner)):
        is_title = is_capitalised(words) and len(words) > 1 and _own_words(words, inside) == words
        if is_title or expansion_ending(words, inside) == words:
            return Phrase(inside, outer, bracket.end())
    elif named == words and len(named) <= 3 and len(inner) > 1:
        is_title = is_capitalised(inner) and all(word[0].isalpha() for word in inner)
        if (is_title and "," not in inside) or expansion_ending(inner, outer):
            return Phrase(outer, inside, bracket.end())
    return None


def _own_words(words: list[str], acronym: str) -> list[str]:
    """In `Foo for Large Language Models (LLMs)` the bracket belongs to the last words alone."""
    spelled = expansion_ending(words, acronym)
    before = words[: -len(spelled)] if spelled else []
    shares_initial = words[0][0].lower() == acronym[0].lower()
    return spelled if before and is_small_word(before[-1]) and not shares_initial else words
