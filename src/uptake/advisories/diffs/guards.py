"""What a condition says about the settings."""

import ast
import warnings
from functools import lru_cache

from uptake.domain.patches import Guard
from uptake.options.words import snake

_UNKNOWN: list[Guard] = [("?",)]
_MAX_CHARACTERS = 500
_WRAPPERS = {"lower", "upper", "strip", "value"}


@lru_cache(4096)
def guards_in(headings: tuple[str, ...]) -> tuple[Guard, ...]:
    """All that is known under these `if`, `elif`, `match` and `case` lines."""
    found: list[Guard] = []
    subject = ""
    for heading in headings:
        word, _, test = heading.removesuffix(":").partition(" ")
        if word == "match":
            subject = test
        elif word in ("if", "elif", "case"):
            test = f"{subject} in [{test.replace('|', ',')}]" if word == "case" else test
            found += _guards(parsed, True) if (parsed := _expression(test)) else ()
    return tuple(guard for guard in found if set(guard) != {"?"})


def registered_in(headings: tuple[str, ...]) -> tuple[str, ...]:
    """The names that decorators give, as in `@register("gspo")`."""
    calls = (_expression(heading[1:]) for heading in headings if heading.startswith("@"))
    given = (call.args[0] for call in calls if isinstance(call, ast.Call) and call.args)
    return tuple(filter(None, map(value_of, given)))


def _expression(text: str) -> ast.expr | None:
    if len(text) > _MAX_CHARACTERS:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _guards(test: ast.expr, holds: bool) -> list[Guard]:
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _guards(operand, not holds)
        case ast.BoolOp(op=op, values=values):
            parts = [_guards(value, holds) for value in values]
            if isinstance(op, ast.And) == holds:
                return [guard for part in parts for guard in part]
            return [tuple(item for part in parts for item in part[0])]
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            return _compared(_key(left), op, right, holds)
    return _switched(_key(test), holds)


def _switched(key: str, is_on: bool) -> list[Guard]:
    return [(key if is_on else f"{key}=false",)] if key else _UNKNOWN


def _compared(key: str, op: ast.cmpop, right: ast.expr, holds: bool) -> list[Guard]:
    if isinstance(right, ast.Constant) and not isinstance(right.value, str):
        if isinstance(op, ast.Eq | ast.Is | ast.NotEq | ast.IsNot):
            is_equal = isinstance(op, ast.Eq | ast.Is) == holds
            return _switched(key, is_equal == (right.value is True))
        return _switched(key, True) if holds else _UNKNOWN
    selects = (ast.Eq, ast.Is, ast.In) if holds else (ast.NotEq, ast.IsNot, ast.NotIn)
    if not key or not isinstance(op, selects):
        return _UNKNOWN
    values = right.elts if isinstance(right, ast.List | ast.Tuple | ast.Set) else [right]
    return choice(key, values)


def choice(key: str, values: list[ast.expr]) -> list[Guard]:
    found = tuple(
        f"{key}={value}" if (value := value_of(value_node)) else "?" for value_node in values
    )
    return [found] if found else _UNKNOWN


def value_of(node: ast.expr) -> str:
    """A string or an enum's member, as a setting's value."""
    match node:
        case ast.Constant(value=str(text)):
            return snake(text[:60])
        case ast.Attribute(value=ast.Name(id=owner), attr=member) if owner[0].isupper():
            return snake(member)
        case ast.Attribute(value=inner, attr="value"):
            return value_of(inner)
    return ""


def _key(node: ast.expr) -> str:
    """A key of one word, such as `enable`, comes with its container."""
    steps = _steps(node)
    return snake("_".join(steps[-1:] if steps and "_" in steps[-1] else steps[-2:]))


def _steps(node: ast.expr) -> list[str]:
    match node:
        case ast.Name(id=name):
            return [] if name in ("self", "args", "config", "cfg") else [name]
        case ast.Attribute(value=inner, attr=name):
            is_holder = name in _WRAPPERS or name in ("args", "config", "cfg")
            return _steps(inner) if is_holder else [*_steps(inner), name]
        case (
            ast.Subscript(value=inner, slice=ast.Constant(value=str(name)))
            | ast.Call(ast.Attribute(inner, "get"), [ast.Constant(value=str(name)), *_])
            | ast.Call(ast.Name("getattr"), [inner, ast.Constant(value=str(name)), *_])
        ):
            return [*_steps(inner), name[:60]]
        case ast.Call(func=ast.Attribute(value=inner, attr=name)) if name in _WRAPPERS:
            return _steps(inner)
    return []
