"""Bash's integer arithmetic, as far as launch scripts use it."""

import ast
import operator
import re
import warnings
from collections.abc import Callable

_MAX_CHARACTERS = 500
_BITS = 64


def _quotient(left: int, right: int) -> int:
    """Rounded towards zero, as in C."""
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _quotient,
    ast.Mod: lambda left, right: left - right * _quotient(left, right),
    ast.Pow: lambda left, right: pow(left, abs(right), 2**_BITS),
    ast.LShift: lambda left, right: left << right % _BITS,
    ast.RShift: lambda left, right: left >> right % _BITS,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def calculate(expression: str, value_of: Callable[[str], str | None]) -> int | None:
    """None where a variable is not known, or the expression is not one that we evaluate."""
    if len(expression) > _MAX_CHARACTERS:
        return None
    python = " ".join(expression.replace("&&", " and ").replace("||", " or ").split())
    python = re.sub(r"^([^?]+)\?([^:]+):(.+)$", r"(\2) if (\1) else (\3)", python)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _value(ast.parse(python, mode="eval").body, value_of)
    except (SyntaxError, ValueError, KeyError, ZeroDivisionError):
        return None


def _value(node: ast.expr, value_of: Callable[[str], str | None]) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id=name) if (text := value_of(name)) is not None:
            return int(text or 0)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, value_of)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            result = _OPERATORS[type(op)](_value(left, value_of), _value(right, value_of))
            return int((result + 2 ** (_BITS - 1)) % 2**_BITS - 2 ** (_BITS - 1))
        case ast.BoolOp(op=junction, values=values):
            holds = all if isinstance(junction, ast.And) else any
            return int(holds(_value(value, value_of) for value in values))
        case ast.IfExp(test, body, orelse):
            return _value(body if _value(test, value_of) else orelse, value_of)
    raise ValueError
