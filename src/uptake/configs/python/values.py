"""The values of Python expressions that are literals, or simple sums of them."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tree_sitter import Node

_MAX_CHARACTERS = 4000
_MAX_NUMBER = 1e18
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?")
MAX_ALTERNATIVES = 6


@dataclass(frozen=True, slots=True)
class PythonValue:
    """`text` is the expression as written where the value is not known."""

    text: str
    is_known: bool = True
    is_text: bool = False

    @property
    def truth(self) -> bool | None:
        if not self.is_known:
            return None
        return bool(self.text) if self.is_text else self.text not in ("False", "None", "0", "[]")


Constants = Mapping[str, list[PythonValue]]


def source_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def values_of(node: Node, constants: Constants) -> list[PythonValue]:
    """One value, or one for each branch that may have been taken."""
    unknown = PythonValue("…", is_known=False)
    if node.end_byte - node.start_byte > _MAX_CHARACTERS:
        return [unknown]
    source = source_of(node)
    try:
        with warnings.catch_warnings(action="ignore"):
            values = _values(ast.parse(f"({source}\n)", mode="eval").body, constants)
    except (SyntaxError, ValueError, ArithmeticError, MemoryError):
        values = [unknown]
    written = PythonValue(" ".join(source.split()), is_known=False)
    if node.type in ("integer", "float"):
        return [PythonValue(source.replace("_", ""))]
    return list(dict.fromkeys(value if value.is_known else written for value in values))


def _values(node: ast.expr, constants: Constants) -> list[PythonValue]:
    match node:
        case ast.Name(id=name) if name in constants:
            return constants[name]
        case ast.IfExp(test, body, orelse):
            truths = {value.truth for value in _values(test, constants)}
            branches = [orelse] * (truths != {True}) + [body] * (truths != {False})
            values = [value for branch in branches for value in _values(branch, constants)]
            return values[-MAX_ALTERNATIVES:]
    return [_value(node, constants) or PythonValue("", is_known=False)]


def _value(node: ast.expr, constants: Constants) -> PythonValue | None:
    def known(inner: ast.expr) -> PythonValue | None:
        values = _values(inner, constants)
        return values[0] if len(values) == 1 and values[0].is_known else None

    def number(inner: ast.expr) -> float | None:
        value = known(inner)
        if not value or value.is_text or not _NUMBER.fullmatch(value.text):
            return None
        return int(value.text) if value.text.lstrip("-").isdecimal() else float(value.text)

    match node:
        case ast.Constant(value=constant) if constant is not Ellipsis:
            return PythonValue(str(constant), is_text=isinstance(constant, str))
        case ast.List(elts=elements) | ast.Tuple(elts=elements):
            items = [item.text for item in map(known, elements) if item]
            is_whole = len(items) == len(elements) and sum(map(len, items)) < _MAX_CHARACTERS
            return PythonValue(f"[{','.join(items)}]") if is_whole else None
        case ast.UnaryOp(op=ast.USub(), operand=operand) if (size := number(operand)) is not None:
            return PythonValue(str(-size))
        case ast.UnaryOp(op=ast.Not(), operand=operand) if value := known(operand):
            return PythonValue(str(not value.truth))
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            one, other = number(left), number(right)
            if one is not None and other is not None and abs(one) + abs(other) < _MAX_NUMBER:
                return PythonValue(str(_ARITHMETIC[type(op)](one, other)))
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as comparison], [right]):
            if (first := known(left)) and (second := known(right)) and first.is_text:
                return PythonValue(str((first == second) == isinstance(comparison, ast.Eq)))
    return None
