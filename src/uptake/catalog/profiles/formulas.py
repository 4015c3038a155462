"""Arithmetic on keys, such as `epsilon_high - 1`, which can be solved for its first key."""

import ast
import operator
from dataclasses import dataclass

from uptake.catalog.profiles.values import UNKNOWN, KeyValues, Unknown, whole_if_possible

_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_MAX_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class KeyReference:
    name: str
    index: int | None = None


@dataclass(frozen=True, slots=True)
class Operation:
    kind: type[ast.operator]
    left: "Formula"
    right: "Formula"


Formula = float | KeyReference | Operation


def parse_formula(written: object) -> Formula:
    try:
        return _formula(ast.parse(str(written)[:_MAX_CHARACTERS], mode="eval").body)
    except SyntaxError:
        raise ValueError(f"{written!r} is no number or formula") from None


def _formula(node: ast.expr) -> Formula:
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.Name(name):
            return KeyReference(name)
        case ast.Subscript(ast.Name(name), ast.Constant(int() as index)):
            return KeyReference(name, index)
        case ast.UnaryOp(ast.USub(), operand):
            return Operation(ast.Sub, 0, _formula(operand))
        case ast.BinOp(left, kind, right) if type(kind) in _OPERATIONS:
            return Operation(type(kind), _formula(left), _formula(right))
    raise SyntaxError


def references(formula: object) -> list[KeyReference]:
    if isinstance(formula, Operation):
        return [*references(formula.left), *references(formula.right)]
    return [formula] if isinstance(formula, KeyReference) else []


def compute(formula: Formula, values: KeyValues) -> float | Unknown | None:
    """Null where a key is null, and unknown where one is no number."""
    if isinstance(formula, KeyReference):
        value = values.get(formula.name, UNKNOWN)
        if isinstance(value, tuple) and formula.index is not None:
            value = value[formula.index] if formula.index < len(value) else None
        return value if value is None or isinstance(value, int | float) else UNKNOWN
    if not isinstance(formula, Operation):
        return formula
    left, right = compute(formula.left, values), compute(formula.right, values)
    if left is UNKNOWN or right is UNKNOWN:
        return UNKNOWN
    if left is None or right is None or (formula.kind is ast.Div and right == 0):
        return None
    return whole_if_possible(_OPERATIONS[formula.kind](left, right))


def solve(formula: Formula, wanted: float, values: KeyValues) -> tuple[KeyReference, float] | None:
    """The value of the first key that makes the formula give `wanted`."""
    if isinstance(formula, KeyReference):
        return formula, whole_if_possible(wanted)
    if not isinstance(formula, Operation):
        return None
    is_left = bool(references(formula.left))
    known = compute(formula.right if is_left else formula.left, values)
    if known is None or known is UNKNOWN:
        return None
    try:
        if formula.kind is ast.Add:
            wanted -= known
        elif formula.kind is ast.Mult:
            wanted /= known
        elif formula.kind is ast.Sub:
            wanted = wanted + known if is_left else known - wanted
        else:
            wanted = wanted * known if is_left else _divisor(known, wanted)
    except ZeroDivisionError:
        return None
    return solve(formula.left if is_left else formula.right, wanted, values)


def _divisor(dividend: float, quotient: float) -> float:
    """The quotient was rounded, so the inverse of 1 / 0.99 would not quite be 0.99."""
    short = float(f"{dividend / quotient:.6g}")
    return short if whole_if_possible(dividend / short) == quotient else dividend / quotient
