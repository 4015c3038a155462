"""Python as a flat list of statements, each with the headings that lead to it.

Lines and brackets are enough for this, and cost a tenth of what a syntax tree does.
"""

import re
from functools import lru_cache
from typing import NamedTuple

_PROSE = re.compile(
    r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|#[^\n]*'''
    r"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+\'"""
)
_NAME_IN_QUOTES = re.compile(r"""["'][\w./+-]{1,60}["']""")
_LAYOUT = str.maketrans("", "", " \t\r\n\f\0,()\"'\\")
_ANNOTATION = re.compile(r"^([\w.]+): [^=]+(?== )")
_HELP = re.compile(r"""metadata=\{[^{}]*\}|(?:help|description)=[(\sf"]*"\)?|(?<!\w)f(?="")""")
_DEFINITION = re.compile(r"(?:async )?(?:def|class) (\w+)")
_CONDITION = re.compile(r"(?:if|elif|case|match) |else:")
IDENTIFIER = re.compile(r"[A-Za-z_]\w{1,60}")
MAX_DEPTH = 40
MAX_STATEMENT_CHARACTERS = 4000


class Statement(NamedTuple):
    """`scope` has the enclosing definitions, and `guards` their decorators and conditions."""

    scope: tuple[str, ...]
    guards: tuple[str, ...]
    text: str

    @property
    def is_heading(self) -> bool:
        return self.text.endswith(":")


def without_prose(code: str) -> str:
    """Comments go, and each string that is more than a name is emptied."""
    return _PROSE.sub(_kept, code)


def squashed(code: str) -> str:
    """The same for code that differs only in layout."""
    return code.translate(_LAYOUT)


@lru_cache(2048)
def statements_of(piece: bytes, scope: tuple[str, ...] = ()) -> tuple[Statement, ...]:
    """`piece` is a function, the fields of a class, or a top-level statement."""
    found: list[Statement] = []
    blocks: list[tuple[int, tuple[str, ...], tuple[str, ...]]] = [(-1, scope, ())]
    decorators: tuple[str, ...] = ()
    for indent, text in _logical_lines(without_prose(piece.decode(errors="replace"))):
        while blocks[-1][0] >= indent:
            blocks.pop()
        _, scope, guards = blocks[-1]
        if text.startswith("@"):
            decorators = (*decorators[:MAX_DEPTH], text)
            continue
        if defined := _DEFINITION.match(text):
            scope, guards, decorators = (*scope, defined[1]), (*guards, *decorators), ()
        elif _CONDITION.match(text) and text.endswith(":"):
            guards = (*guards, text)
        if text.endswith(":") and len(blocks) < MAX_DEPTH:
            blocks.append((indent, scope, guards))
        if not defined and text.strip('"rf'):
            found.append(Statement(scope, guards, text))
    return tuple(found)


@lru_cache(1 << 14)
def essence(text: str) -> str:
    """What is compared: a statement without layout, annotation or help text."""
    return squashed(_HELP.sub("", _ANNOTATION.sub(r"\1", text)))


def _kept(found: re.Match[str]) -> str:
    text = found[0]
    return "" if text[0] == "#" else text if _NAME_IN_QUOTES.fullmatch(text) else '""'


def _logical_lines(code: str) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    parts: list[str] = []
    indent = depth = 0
    for line in code.split("\n"):
        if not (text := line.strip()):
            continue
        if not parts:
            indent = len(line) - len(line.lstrip())
        parts.append(text)
        count = text.count
        depth += count("(") + count("[") + count("{") - count(")") - count("]") - count("}")
        if depth <= 0 and text[-1] != "\\":
            lines.append((indent, " ".join(parts)[:MAX_STATEMENT_CHARACTERS]))
            parts, depth = [], 0
    return lines
