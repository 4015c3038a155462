"""The value of an expression, where the source alone decides it."""

import ast
import operator
import posixpath
from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from uptake.schema.python.names import NameResolver
from uptake.schema.python.values import (
    UNKNOWN,
    CallSite,
    External,
    Function,
    NameScope,
    Opaque,
    SourceClass,
    TypeExpression,
    as_json,
    is_literal,
)

# Source is outside text: these keep `9**9**9` and `[0] * 10**9` from being worked out.
MAX_ITEMS = 2000
MAX_NUMBER = 2**80
_OPERATORS: dict[type, Callable[[Any, Any], object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: (
        posixpath.join(left, right) if isinstance(left, str) else left / right
    ),
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, among: item in among,
    ast.NotIn: lambda item, among: item not in among,
}


def truth(value: object) -> bool | None:
    if isinstance(value, Opaque | External | TypeExpression):
        return None
    return bool(value)


def either(first: object, second: object) -> object:
    """What stands for a value that may be one or the other: a class or parser outweighs data."""
    if first is second or (is_literal(first) and first == second):
        return first
    telling = [
        value
        for value in (first, second)
        if not (value is UNKNOWN or is_literal(value) or isinstance(value, list | dict))
    ]
    return telling[0] if telling else UNKNOWN


class ExpressionEvaluator(NameResolver):
    @abstractmethod
    def call(self, node: ast.Call, scope: NameScope) -> object: ...

    @abstractmethod
    def spend(self) -> bool:
        """Counts one step, and says whether there was one left."""

    def evaluate(self, node: ast.expr, scope: NameScope) -> object:
        match node:
            case ast.Constant(value):
                return value if is_literal(value) else UNKNOWN
            case ast.Name(name):
                return self.lookup(name, scope)
            case ast.Call():
                return self.call(node, scope)
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner, scope), name)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self._items(items, scope)
            case ast.Dict(names, items):
                keys = [self.evaluate(name, scope) if name else UNKNOWN for name in names]
                values = self._items(items, scope)
                return (
                    dict(zip(keys, values, strict=True)) if all(map(is_literal, keys)) else UNKNOWN
                )
            case ast.JoinedStr(parts):
                pieces = self._items(parts, scope)
                text = "".join(map(str, pieces)) if all(map(is_literal, pieces)) else None
                return UNKNOWN if text is None or len(text) > MAX_ITEMS else text
            case ast.FormattedValue(inner, -1, None):
                return self.evaluate(inner, scope)
            case ast.BinOp(left, operation, right) | ast.Compare(left, [operation], [right]):
                return _operated(operation, self.evaluate(left, scope), self.evaluate(right, scope))
            case ast.UnaryOp(ast.Not(), operand):
                holds = truth(self.evaluate(operand, scope))
                return UNKNOWN if holds is None else not holds
            case ast.UnaryOp(ast.USub(), operand):
                return _operated(ast.Sub(), 0, self.evaluate(operand, scope))
            case ast.BoolOp(operation, operands):
                return self._first_deciding(isinstance(operation, ast.Or), operands, scope)
            case ast.IfExp(test, body, orelse):
                holds = truth(self.evaluate(test, scope))
                if holds is None:
                    return either(self.evaluate(body, scope), self.evaluate(orelse, scope))
                return self.evaluate(body if holds else orelse, scope)
            case ast.Subscript(owner, index):
                return self._subscript(owner, index, scope)
            case ast.Lambda():
                return Function(node, scope)
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]) if not loop.ifs:
                inner_scope = NameScope(scope.path, scope.offset, scope)
                among = self.iterated(self.evaluate(loop.iter, scope))
                rounds = self.rounds(loop.target, among or [], inner_scope)
                return (
                    UNKNOWN if among is None else [self.evaluate(item, inner_scope) for _ in rounds]
                )
        return UNKNOWN

    def call_site(self, node: ast.Call, scope: NameScope) -> CallSite:
        """What is unpacked and is not known stands under the name `**`."""
        keywords: dict[str, object] = {}
        for keyword in node.keywords:
            if keyword.arg not in ("help", "description"):
                value = self.evaluate(keyword.value, scope)
                keywords |= (
                    value
                    if not keyword.arg and isinstance(value, dict)
                    else {keyword.arg or "**": value}
                )
        return CallSite(self._items(node.args, scope), keywords, node, scope)

    def iterated(self, value: object) -> list[object] | None:
        if isinstance(value, SourceClass):
            return self.enum_values(value)
        return list(value) if isinstance(value, list | dict) else None

    def rounds(self, target: ast.expr, among: list[object], scope: NameScope) -> Iterator[None]:
        for item in among:
            if self.spend():
                scope.variables.update(unpacked(target, item))
                yield

    def _items(self, nodes: list[ast.expr], scope: NameScope) -> list[object]:
        items: list[object] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                among = self.iterated(self.evaluate(node.value, scope))
                items += [UNKNOWN] if among is None or len(among) > MAX_ITEMS else among
            else:
                items.append(self.evaluate(node, scope))
        return items

    def _first_deciding(self, deciding: bool, operands: list[ast.expr], scope: NameScope) -> object:
        doubted: list[object] = []
        for operand in operands:
            value = self.evaluate(operand, scope)
            if truth(value) is deciding:
                break
            if truth(value) is None:
                doubted.append(value)
        return either(doubted[0], value) if doubted else value

    def _subscript(self, owner: ast.expr, index: ast.expr, scope: NameScope) -> object:
        if isinstance(owner, ast.Attribute) and owner.attr == "parents":
            path, steps = self.evaluate(owner.value, scope), self.evaluate(index, scope)
            if isinstance(path, str) and isinstance(steps, int):
                return "/".join(path.split("/")[: -steps - 1]) or "/"
        container = self.evaluate(owner, scope)
        if container is Opaque.USER_INPUT and isinstance(index, ast.Slice):
            return container
        if isinstance(container, list | dict) and is_literal(
            position := self.evaluate(index, scope)
        ):
            try:
                return container[position]  # type: ignore[call-overload]
            except (LookupError, TypeError):
                return UNKNOWN
        return UNKNOWN


def unpacked(target: ast.expr, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Starred):
        yield from unpacked(target.value, UNKNOWN)
    elif isinstance(target, ast.Tuple | ast.List):
        fits = isinstance(value, list) and len(value) == len(target.elts)
        for position, part in enumerate(target.elts):
            yield from unpacked(
                part, value[position] if fits and isinstance(value, list) else UNKNOWN
            )


def _operated(operation: ast.AST, left: object, right: object) -> object:
    if isinstance(operation, ast.Is | ast.IsNot):
        if right is not None or truth(left) is None:
            return UNKNOWN
    elif type(operation) not in _OPERATORS or UNKNOWN in (as_json(left), as_json(right)):
        return (
            left + right
            if isinstance(operation, ast.Add)
            and isinstance(left, list)
            and isinstance(right, list)
            and len(left) < MAX_ITEMS
            else UNKNOWN
        )
    are_numbers = isinstance(left, int | float) and isinstance(right, int | float)
    counts = [abs(side) for side in (left, right) if isinstance(side, int | float)]
    if isinstance(operation, ast.Pow | ast.LShift) and (not are_numbers or counts[1] > 80):
        return UNKNOWN
    if isinstance(operation, ast.Mult) and not are_numbers and max(counts, default=0) > MAX_ITEMS:
        return UNKNOWN
    try:
        result = _OPERATORS[type(operation)](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN
    if isinstance(result, str | list):
        return result if len(result) <= MAX_ITEMS else UNKNOWN
    return result if isinstance(result, int | float) and abs(result) <= MAX_NUMBER else UNKNOWN
