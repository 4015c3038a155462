"""The prose beside an option: help texts, comments and docstrings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.code import Option, OptionKind

MAX_NOTE_CHARACTERS = 900
# Many options may share one text, so what each reads of it is bounded.
MAX_PROSE_CHARACTERS = 10_000
MAX_COMMENT_LINES = 100
_QUOTED = re.compile(r"""["'`]([A-Za-z][\w+-]{1,39})["'`]""")
_BULLET = re.compile(r"""- [`"']+[\w+-]+[`"']""")
_HAS_ID = re.compile(r"\.\d{4}(?<=\d{4}\.\d{4})")
_COMMENT = re.compile(r"#[ \t]+(.*)")


@lru_cache(maxsize=1 << 14)
def noted(option: Option, text: str) -> Option:
    if not text:
        return option
    note, cited = _note_and_citations(text[:MAX_PROSE_CHARACTERS])
    return option._replace(note=note, cited=cited)


@lru_cache(maxsize=16)
def _note_and_citations(text: str) -> tuple[str, tuple[str, ...]]:
    text = " ".join(text.replace("\0", "").split())
    return text[:MAX_NOTE_CHARACTERS], tuple(cited_ids(text)) if _HAS_ID.search(text) else ()


def comments_in(code: str) -> str:
    return " ".join(_COMMENT.findall(code))


def comments_above(lines: Sequence[str], index: int) -> str:
    """The comment block that ends just above line `index`, and the comment on that line."""
    block = [lines[index][:MAX_PROSE_CHARACTERS]]
    room = MAX_PROSE_CHARACTERS - len(block[0])
    for above in range(index - 1, max(index - MAX_COMMENT_LINES, 0) - 1, -1):
        line = lines[above][:room]
        if not line.lstrip().startswith("#"):
            break
        block.append(line)
        room -= len(line)
    return comments_in("\n".join(reversed(block)))


def with_values(key: Option, choices: Iterable[str], note: str) -> Iterator[Option]:
    """A declared key and its values, each with the part of the note that is about it."""
    declared, note = dict.fromkeys(choices), note[:MAX_PROSE_CHARACTERS]
    takes_text = not re.search(r"bool|float|int\b", key.type) or "str" in key.type
    quoted = dict.fromkeys(_QUOTED.findall(note)) if takes_text else {}
    documented = [value for value in quoted if value not in declared]
    # The only value that a key can take is the tag of its class, and the note is all about it.
    is_tag = len(declared) == 1 and key.type.startswith("Literal")
    passages = (
        dict.fromkeys(declared, note) if is_tag else _passages(note, [*declared, *documented])
    )
    whole = noted(key, note)
    # Where several values are described, the citations are theirs, not the key's.
    yield whole._replace(cited=()) if is_tag or len(passages) > 1 else whole
    for value in declared:
        yield noted(key._replace(value=value), passages.get(value, ""))
    for value in documented:
        described = key._replace(kind=OptionKind.DOCUMENTED, value=value)
        yield noted(described, passages.get(value, ""))


def _passages(note: str, values: list[str]) -> dict[str, str]:
    if not note or not values:
        return {}
    bullets = [(found.start(), found[0].strip("-`\"' ")) for found in _BULLET.finditer(note)]
    starts = bullets if len(bullets) > 1 else _mentions(note, values)
    passages: dict[str, str] = {}
    for (start, value), (end, _) in pairwise([*starts, (len(note), "")]):
        if end - start > len(passages.get(value, "")):
            passages[value] = note[start:end]
    return passages


def _mentions(note: str, values: list[str]) -> list[tuple[int, str]]:
    wanted = set(values)
    found = re.finditer(r"[\w+-]+", note)
    return [(match.start(), match[0]) for match in found if match[0] in wanted]
