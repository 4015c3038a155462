"""A source file as statements, each parsed only if it is needed and only once."""

import ast
import re
import warnings
from functools import cache, cached_property
from typing import NamedTuple
from weakref import WeakValueDictionary

_NAMED = re.compile(
    r"(?:\s*@.*\n(?:(?!\s*(?:@|def |class |async )).*\n)*+)*+"
    r"\s*(?:(?:async )?(def|class) (\w+)|(?:type )?(\w+) *[:=](?!=))"
)
_FIRST_MEMBER = re.compile(r":[ \t]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*+([ \t]+)")
_TRIPLE_QUOTES = re.compile("\"\"\"|'''")
# Python 3.12's type parameters, which the running Python may not know.
_TYPE_PARAMETERS = re.compile(r"\b((?:def|class) \w+)\[[^\n(]*\](?=[(:])|^type (?=\w+ =)", re.M)
_MAIN_GUARD = re.compile(r"if\s+\(?(?:__name__\s*==\s*.__main__|.__main__.\s*==\s*__name__)")


class Statement:
    """Its text is its identity, so the versions of a file share what they have in common."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._has: dict[re.Pattern[str], bool] = {}
        named = _NAMED.match(text)
        self.keyword: str = named[1] or "" if named else ""
        self.name: str = named[2] or named[3] if named else ""
        self._name_end = named.end() if named else 0
        if not self.keyword and self.name in ("try", "else"):
            self.name = ""

    @cached_property
    def node(self) -> ast.stmt | None:
        """Its first line is line 2."""
        return _parse(self.text)

    @property
    def is_main_guard(self) -> bool:
        return _MAIN_GUARD.match(self.text) is not None

    def has(self, pattern: re.Pattern[str]) -> bool:
        if pattern not in self._has:
            self._has[pattern] = pattern.search(self.text) is not None
        return self._has[pattern]

    @cached_property
    def header(self) -> ast.ClassDef | None:
        """A class without its members."""
        body = _FIRST_MEMBER.search(self.text, self._name_end)
        node = _parse(f"{self.text[: body.start()]}: pass") if body else self.node
        return node if isinstance(node, ast.ClassDef) else None

    @cached_property
    def members(self) -> list["PlacedStatement"]:
        body = _FIRST_MEMBER.search(self.text, self._name_end)
        if not body:
            return []
        first_line = self.text.count("\n", 0, body.start(1))
        return _cut(self.text[body.start(1) :], body[1], first_line)


class PlacedStatement(NamedTuple):
    """`offset` counts the lines before it, in its file or class."""

    offset: int
    statement: Statement


_KNOWN: WeakValueDictionary[str, Statement] = WeakValueDictionary()


class SourceFile:
    def __init__(self, content: bytes) -> None:
        text = content.decode("utf-8-sig", "replace")
        self.text = text.replace("\r\n", "\n") if "\r" in text else text

    @cached_property
    def statements(self) -> list[PlacedStatement]:
        return _cut(self.text, "", 0)

    @cached_property
    def named(self) -> dict[str, PlacedStatement]:
        return {placed.statement.name: placed for placed in self.statements}

    @cached_property
    def imports_and_branches(self) -> list[PlacedStatement]:
        return [
            placed
            for placed in self.statements
            if placed.statement.text.startswith(("from ", "import ", "if ", "try:", "with "))
            and not placed.statement.is_main_guard
        ]


@cache
def _boundary(indent: str) -> re.Pattern[str]:
    return re.compile(rf"\n(?={indent}(?!(?:else|elif|except|finally)\b)[A-Za-z_@\"'])")


def _cut(text: str, indent: str, offset: int) -> list[PlacedStatement]:
    """Cuts where a line starts at `indent`, but not in a string or after a decorator."""
    statements: list[PlacedStatement] = []
    held: list[str] = []
    open_quote = ""
    decorator = f"{indent}@"
    for part in _boundary(indent).split(text):
        held.append(part)
        is_decorator = not open_quote and part.startswith(decorator)
        open_quote = _open_quote(part, open_quote)
        if not (open_quote or is_decorator):
            whole = "\n".join(held)
            statement = _KNOWN.get(whole)
            if statement is None:
                statement = _KNOWN[whole] = Statement(whole)
            statements.append(PlacedStatement(offset, statement))
            offset += whole.count("\n") + 1
            held = []
    return statements


def _open_quote(part: str, quote: str) -> str:
    if quote != "'''" and "'''" not in part:
        return '"""' if (part.count('"""') + bool(quote)) % 2 else ""
    for mark in _TRIPLE_QUOTES.findall(part):
        quote = "" if mark == quote else quote or mark
    return quote


def _parse(text: str) -> ast.stmt | None:
    indented = text[:1] in " \t"
    for source in (text, None):
        source = source or _TYPE_PARAMETERS.sub(r"\1", text)
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(("if 1:\n" if indented else "\n") + source).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        if indented and body and isinstance(body[0], ast.If):
            body = body[0].body
        return body[0] if body else None
    return None
