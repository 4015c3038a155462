"""Python as a flat list of statements, each with the headings that lead to it.

Lines and brackets are enough for this, and cost a tenth of what a syntax tree does.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

# A string that is never closed ends with its line, so nothing is scanned twice.
_PROSE = re.compile(
    r'"""[\s\S]*?"""|'
    r"'''[\s\S]*?'''|#[^\n]*"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?"
)
_NAME_IN_QUOTES = re.compile(r"""["'][\w./+-]{1,60}["']""")
_LAYOUT = str.maketrans("", "", " \t\r\n\f\0,()\"'\\")
_ANNOTATION = re.compile(r"^([\w.]+): [^=]+(?== )")
_HELP = re.compile(r"""metadata=\{[^{}]*\}|(?:help|description)=[(\sf"]*"\)?|(?<!\w)f(?="")""")
_DEFINITION = re.compile(r"(?:async )?(?:def|class) (\w+)")
_STOPS_GRADIENTS = re.compile(r"no_grad|inference_mode")
_CONDITION = re.compile(r"(?:if|elif|case|match) |else:")
IDENTIFIER = re.compile(r"[A-Za-z_]\w{1,60}")
MAX_DEPTH = 40
MAX_STATEMENT_CHARACTERS = 4000


class FlatStatement(NamedTuple):
    """`scope` has the enclosing definitions, and `guards` their decorators and conditions."""

    scope: tuple[str, ...]
    guards: tuple[str, ...]
    text: str


class _Role(Enum):
    DECORATOR = auto()
    DEFINITION = auto()
    CONDITION = auto()
    OTHER = auto()


class _LogicalLine(NamedTuple):
    indent: int
    text: str
    role: _Role
    name: str = ""


def squashed(code: str) -> str:
    """The same for code that differs only in layout."""
    return code.translate(_LAYOUT)


def statements_of(piece: bytes, scope: tuple[str, ...] = ()) -> tuple[FlatStatement, ...]:
    """`piece` is a function, the fields of a class, or a top-level statement."""
    found: list[FlatStatement] = []
    blocks: list[tuple[int, tuple[str, ...], tuple[str, ...]]] = [(-1, scope, ())]
    decorators: tuple[str, ...] = ()
    for indent, text, role, name in _lines_of(piece):
        while blocks[-1][0] >= indent:
            blocks.pop()
        _, scope, guards = blocks[-1]
        if role is _Role.DECORATOR:
            decorators = (*decorators[:MAX_DEPTH], text)
            continue
        if role is _Role.DEFINITION:
            scope = (*scope, name)
            # To add or drop such a decorator changes every gradient that the function feeds.
            stops = (decorator for decorator in decorators if _STOPS_GRADIENTS.search(decorator))
            found += (
                FlatStatement(scope, guards, f"{decorator} def {name}") for decorator in stops
            )
            guards, decorators = (*guards, *decorators), ()
        elif role is _Role.CONDITION:
            guards = (*guards, text)
        if text[-1] == ":" and len(blocks) < MAX_DEPTH:
            blocks.append((indent, scope, guards))
        if role is not _Role.DEFINITION:
            found.append(FlatStatement(scope, guards, text))
    return tuple(found)


@lru_cache(1 << 14)
def essence(text: str) -> str:
    """What is compared: a statement without layout, annotation or help text."""
    return squashed(_HELP.sub("", _ANNOTATION.sub(r"\1", text)))


def _lines_of(piece: bytes) -> list[_LogicalLine]:
    """By paragraph, as a new version of a function has most paragraphs of the one before."""
    lines: list[_LogicalLine] = []
    held: list[bytes] = []
    quotes = 0
    paragraphs = piece.split(b"\n\n")
    for index, paragraph in enumerate(paragraphs):
        held.append(paragraph)
        quotes += paragraph.count(b'"""')
        if quotes % 2 == 0:
            if (found := _logical_lines(b"\n".join(held))) is None:
                # A blank line within brackets.
                rest = b"\n".join((*held, *paragraphs[index + 1 :]))
                return lines + (_logical_lines(rest) or [])
            lines += found
            held = []
    return lines


@lru_cache(1 << 14)
def _logical_lines(code: bytes) -> list[_LogicalLine] | None:
    """Without comments, and each string that is more than a name is emptied. None if left open."""
    lines: list[_LogicalLine] = []
    parts: list[str] = []
    indent = depth = 0
    for line in _PROSE.sub(_kept, code.decode(errors="replace")).split("\n"):
        if not (text := line.strip()):
            continue
        if not parts:
            indent = len(line) - len(line.lstrip())
        parts.append(text)
        count = text.count
        depth += count("(") + count("[") + count("{") - count(")") - count("]") - count("}")
        if depth <= 0 and text[-1] != "\\":
            if text := " ".join(parts)[:MAX_STATEMENT_CHARACTERS].removeprefix('""'):
                lines.append(_classified(indent, text))
            parts, depth = [], 0
    return None if parts else lines


def _kept(found: re.Match[str]) -> str:
    text = found[0]
    return "" if text[0] == "#" else text if _NAME_IN_QUOTES.fullmatch(text) else '""'


def _classified(indent: int, text: str) -> _LogicalLine:
    if text[0] == "@":
        return _LogicalLine(indent, text, _Role.DECORATOR)
    if defined := _DEFINITION.match(text):
        return _LogicalLine(indent, text, _Role.DEFINITION, defined[1])
    is_condition = text[-1] == ":" and _CONDITION.match(text)
    return _LogicalLine(indent, text, _Role.CONDITION if is_condition else _Role.OTHER)
