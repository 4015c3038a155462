"""A function as a flat list of statements, each with the conditions that lead to it."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from uptake.domain.fixes import Guard
from uptake.options.patches.guards import case_guards, guards_of, value_of

_REPORTING = re.compile(
    rb"\s*(?:[\w.]*(?:print\w*|logg(?:er|ing)\.\w+|\blog|warn\w*|wandb\.\w+|set_postfix)\("
    rb"|[\w.]*(?:metric|stats|log_dict|logs\b|timer|timing|_logs|reported)\w*(?:[\[.]| = [{\[]))"
)
_INERT = (ast.Import, ast.ImportFrom, ast.Pass, ast.Raise, ast.Assert, ast.Global, ast.Delete)
_MAX_GUARDS = 100
_MAX_START_BYTES = 300
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class StepContext(NamedTuple):
    scope: tuple[str, ...]
    registered: tuple[str, ...] = ()
    guards: tuple[Guard, ...] = ()

    def under(self, guards: list[Guard]) -> "StepContext":
        if not guards or len(self.guards) >= _MAX_GUARDS:
            return self
        return self._replace(guards=(*self.guards, *guards)[:_MAX_GUARDS])


class Step(NamedTuple):
    """A simple statement, or the head of a compound one. `text` is its lines."""

    place: StepContext
    node: ast.AST
    text: bytes
    is_condition: bool = False


def parse(piece: bytes) -> list[ast.stmt] | None:
    """`piece` is a top-level statement or an indented method. None if it is not Python."""
    is_indented = piece.startswith(b" ")
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(b"if 1:\n" + piece if is_indented else b"\n" + piece).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return body[0].body if is_indented and isinstance(body[0], ast.If) else body


class Flattener:
    """Leaves out what only reports or refuses: logging, metrics, assertions, errors."""

    def __init__(self, piece: bytes) -> None:
        # `parse` puts one line before the piece, and lines count from 1.
        self._lines = [b"", b"", *piece.splitlines()]
        # Statements on one line share their text.
        self._texts: dict[tuple[int, int], bytes] = {}

    def steps(self, body: list[ast.stmt], place: StepContext) -> Iterator[Step]:
        for statement in body:
            yield from self._statement(statement, place)
            if isinstance(statement, ast.If) and _only_leaves(statement):
                place = place.under(guards_of(statement.test, holds=False))

    def _statement(self, node: ast.stmt, place: StepContext) -> Iterator[Step]:
        if isinstance(node, (*_DEFINITIONS, ast.ClassDef)):
            calls = [each for each in node.decorator_list if isinstance(each, ast.Call)]
            given = [each for call in calls for each in call.args[:1]]
            registered = (*place.registered, *filter(None, map(value_of, given)))
            yield from self.steps(
                node.body, StepContext((*place.scope, node.name), registered, place[2])
            )
        elif isinstance(node, ast.If):
            yield from self._branches(node, place)
        elif isinstance(node, ast.Match):
            for case in node.cases:
                yield from self.steps(
                    case.body, place.under(case_guards(node.subject, case.pattern))
                )
        elif isinstance(node, ast.For | ast.AsyncFor | ast.While):
            if inside := list(self.steps(node.body + node.orelse, place)):
                yield self._step(place, node.test if isinstance(node, ast.While) else node.iter)
                yield from inside
        elif isinstance(node, ast.With | ast.AsyncWith):
            if inside := list(self.steps(node.body, place)):
                yield from (self._step(place, item.context_expr) for item in node.items)
                yield from inside
        elif isinstance(node, ast.Try | ast.TryStar):
            handling = [each for handler in node.handlers for each in handler.body]
            yield from self.steps(node.body + handling + node.orelse + node.finalbody, place)
        elif not self._is_inert(node):
            yield self._step(place, node)

    def _branches(self, node: ast.If, place: StepContext) -> Iterator[Step]:
        guards = guards_of(node.test)
        inside = list(self.steps(node.body, place.under(guards)))
        otherwise = place.under(guards_of(node.test, holds=False)) if node.orelse else place
        outside = list(self.steps(node.orelse, otherwise))
        if inside:
            # A longer list of values changes nothing for those that it had.
            yield self._step(place.under([g for g in guards if len(g) == 1]), node.test, True)
        yield from inside + outside

    def _is_inert(self, node: ast.stmt) -> bool:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_annotation = isinstance(node, ast.AnnAssign) and node.value is None
        reports = _REPORTING.match(self._lines[node.lineno], 0, _MAX_START_BYTES)
        return isinstance(node, _INERT) or is_docstring or is_annotation or bool(reports)

    def _step(
        self, place: StepContext, node: ast.stmt | ast.expr, is_condition: bool = False
    ) -> Step:
        rows = first, last = node.lineno, node.end_lineno or node.lineno
        if rows not in self._texts:
            self._texts[rows] = b"\n".join(self._lines[first : last + 1]).strip()
        return Step(place, node, self._texts[rows], is_condition)


def _only_leaves(node: ast.If) -> bool:
    last = node.body[-1]
    return not node.orelse and len(node.body) == 1 and isinstance(last, ast.Return | ast.Continue)
