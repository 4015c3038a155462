"""The statements that a commit changes, apart from layout, moves, renames and reporting."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from uptake.advisories.diffs.areas import area_of, area_of_file
from uptake.advisories.diffs.defaults import (
    changed_defaults,
    new_defaults_that_act,
    replaces_a_setting,
    settings_of,
)
from uptake.advisories.diffs.reporting import working_statements
from uptake.advisories.diffs.selection import ScopedCode, Scrutiny, changed_lines, changed_pieces
from uptake.advisories.diffs.statements import IDENTIFIER, FlatStatement, essence, statements_of
from uptake.domain.advisories import CodeArea

# A string that is assigned is a value, and another in its place is no rename.
_UNCALLED_NAME = re.compile(r"""(?<![\w.])(?<!=["'])(?<!= ["'])[A-Za-z_]\w*+(?![(=])""")


class FileVersions(NamedTuple):
    """A side is empty where the commit adds or deletes the file."""

    path: str
    old: bytes
    new: bytes


@dataclass
class ChangedFunction:
    """`before` is all that the function did, and is empty for a new one."""

    path: str
    scope: tuple[str, ...]
    before: list[FlatStatement] = field(default_factory=list)
    after: list[FlatStatement] = field(default_factory=list)
    removed: list[FlatStatement] = field(default_factory=list)
    added: list[FlatStatement] = field(default_factory=list)
    area: CodeArea | None = None


def changed_functions(files: Iterable[FileVersions], scrutiny: Scrutiny) -> list[ChangedFunction]:
    """Those that were there before, and whose changes have to do with the objective."""
    functions: list[ChangedFunction] = []
    defaults: list[ChangedFunction] = []
    switched_on: list[ChangedFunction] = []
    for file in files:
        if file.path.endswith(".py"):
            compared = list(_compared(file, scrutiny))
            functions += compared
            old = [statement for function in compared for statement in function.removed]
            new = [statement for function in compared for statement in function.added]
        elif replaces_a_setting(*changed_lines(file.old, file.new)):
            old, new = settings_of(file.old), settings_of(file.new)
        else:
            continue
        defaults += (
            ChangedFunction(file.path, was.scope, [was], [now], [was], [now], CodeArea.DEFAULT)
            for was, now in changed_defaults(old, new)
        )
        switched_on += (
            ChangedFunction(file.path, now.scope, [], [now], [], [now], CodeArea.DEFAULT)
            for now in new_defaults_that_act(old, new)
        )
    _drop_moves(functions)
    for function in functions:
        if function.before and function.after and _is_code(function):
            _drop_renames(function)
            function.area = _area(function, scrutiny)
    return [function for function in functions if function.area] + defaults + switched_on


def _is_code(function: ChangedFunction) -> bool:
    """Not the fields of a class, nor the flags of a parser."""
    name = function.scope[-1].lstrip("_") if function.scope else ""
    changed = function.removed + function.added
    return name[:1].islower() and not all(
        "add_argument(" in statement.text for statement in changed
    )


def _area(function: ChangedFunction, scrutiny: Scrutiny) -> CodeArea | None:
    changed = function.removed + function.added
    if not changed:
        return None
    return (
        area_of(statement.text for statement in changed)
        or area_of(function.scope[-1:])
        or area_of(guard for statement in changed for guard in statement.guards)
        or area_of_file(function.path)
        or scrutiny.area
    )


def _compared(file: FileVersions, scrutiny: Scrutiny) -> Iterator[ChangedFunction]:
    functions: dict[tuple[str, ...], ChangedFunction] = {}
    sides = changed_pieces(file.path, file.old, file.new, scrutiny)
    for is_new, pieces in enumerate(sides):
        for piece in pieces:
            for statement in _working(piece):
                # A nested function belongs to the one around it.
                scope = statement.scope[: len(piece.scope) + 1]
                if not (function := functions.get(scope)):
                    function = functions[scope] = ChangedFunction(file.path, scope)
                (function.after if is_new else function.before).append(statement)
    for function in functions.values():
        retyped = _unmatched(function.before, function.after, lambda statement: statement)
        function.removed, function.added = _unmatched(*retyped, _meaning)
        if function.removed or function.added:
            yield function


@lru_cache(2048)
def _working(piece: ScopedCode) -> list[FlatStatement]:
    return working_statements(statements_of(piece.code, piece.scope))


def _meaning(statement: FlatStatement) -> str:
    return essence(statement.text)


def _unmatched(
    old: list[FlatStatement], new: list[FlatStatement], key: Callable[[FlatStatement], Hashable]
) -> tuple[list[FlatStatement], list[FlatStatement]]:
    old_keys, new_keys = [*map(key, old)], [*map(key, new)]
    return _without(old, old_keys, new_keys), _without(new, new_keys, old_keys)


def _without(
    statements: list[FlatStatement], keys: list[Hashable], others: list[Hashable]
) -> list[FlatStatement]:
    left, kept = Counter(others), []
    for statement, key in zip(statements, keys, strict=True):
        if left.get(key):
            left[key] -= 1
        else:
            kept.append(statement)
    return kept


def _drop_moves(functions: list[ChangedFunction]) -> None:
    """A statement that left one function for another is no change."""
    gone = {_meaning(statement) for function in functions for statement in function.removed}
    moved = gone.intersection(
        _meaning(statement) for function in functions for statement in function.added
    )
    for function in functions:
        function.removed = [
            statement for statement in function.removed if _meaning(statement) not in moved
        ]
        function.added = [
            statement for statement in function.added if _meaning(statement) not in moved
        ]


def _drop_renames(function: ChangedFunction) -> None:
    """A variable that the other side lacks may be there under another name."""
    if not (function.removed and function.added):
        return
    old, new = (
        set(IDENTIFIER.findall(" ".join(statement.text for statement in side)))
        for side in (function.before, function.after)
    )
    renamed = old ^ new

    def nameless(statement: FlatStatement) -> str:
        text = _UNCALLED_NAME.sub(
            lambda name: "_" if name[0] in renamed else name[0], statement.text
        )
        return essence(text)

    function.removed, function.added = _unmatched(function.removed, function.added, nameless)
