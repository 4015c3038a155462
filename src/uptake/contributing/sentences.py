"""A Markdown or reStructuredText file as sentences that know their lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

_MAX_LINE_CHARACTERS = 2000
_FENCE = re.compile(r"```|~~~")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_UNDERLINE = re.compile(r"([=~^+-])\1{3,}")
_ALL_BOLD = re.compile(r"\*\*([^*.]{1,60})\*\*:?")
_TITLE = re.compile(r"title:\s*[\"']?(.*?)[\"']?")
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}\.)\s+(?:\[[ xX]\]\s*)?|\|\s*|(?=\*\*)")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = re.compile(r"\*\*|<!--+|--+>")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)[.?!]\s+(?=[A-Z`])")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Sentence:
    """`headings` are those above it, outermost first; a heading is its own last.

    `lead` is the sentence before it in the same paragraph.
    """

    text: str
    line: int
    headings: tuple[str, ...]
    is_heading: bool = False
    lead: str = ""


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)


def sentences(text: str) -> Iterator[Sentence]:
    """Code blocks are left out, and wrapped lines joined."""
    lines = [line[:_MAX_LINE_CHARACTERS].strip().lstrip("> ") for line in text.split("\n")]
    outline: dict[int, str] = {}
    paragraph: list[tuple[int, str]] = []
    in_code = False
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        is_fence = bool(_FENCE.match(line))
        in_code ^= is_fence
        is_prose = bool(line) and not (in_code or is_fence or _UNDERLINE.fullmatch(line))
        heading = _heading(line, following, number) if is_prose else None
        item = _ITEM.match(line)
        if heading or item or not is_prose:
            yield from _split(paragraph, tuple(outline.values()))
            paragraph = []
        if heading:
            level, title = heading
            outline = {depth: heading for depth, heading in outline.items() if depth < level}
            outline[level] = _plain(title)
            yield Sentence(outline[level], number, tuple(outline.values()), is_heading=True)
        elif is_prose and line.startswith("|"):
            # A cell means little without its row.
            yield Sentence(_plain(line), number, tuple(outline.values()))
        elif is_prose:
            paragraph.append((number, _plain(line[item.end() if item else 0 :])))
    yield from _split(paragraph, tuple(outline.values()))


def _heading(line: str, following: str, number: int) -> tuple[int, str] | None:
    if found := _HEADING.fullmatch(line):
        return len(found[1]), found[2]
    if found := _ALL_BOLD.fullmatch(line):
        return 7, found[1]
    if number < 6 and (found := _TITLE.fullmatch(line)):
        return 1, found[1]
    return (1 if following[0] == "=" else 2, line) if _UNDERLINE.fullmatch(following) else None


def _plain(line: str) -> str:
    return _MARKUP.sub("", _LINK.sub(r"\1", line)).strip(" |")


def _split(paragraph: list[tuple[int, str]], headings: tuple[str, ...]) -> Iterator[Sentence]:
    joined = " ".join(text for _, text in paragraph)
    line_ends = list(accumulate(len(text) + 1 for _, text in paragraph))
    starts = [0, *(found.end() for found in _SENTENCE_END.finditer(joined))]
    lead = ""
    for start, end in zip(starts, [*starts[1:], len(joined)], strict=True):
        piece = joined[start:end]
        if text := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield Sentence(text, paragraph[bisect_right(line_ends, first)][0], headings, lead=lead)
            lead = text
