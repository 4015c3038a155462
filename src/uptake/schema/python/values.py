"""What an expression stands for. Literals, lists and dicts stand for themselves."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from uptake.domain.schema import JsonValue
from uptake.schema.python.source import PlacedStatement, Statement


class Opaque(Enum):
    UNKNOWN = auto()
    # What the user wrote: the command line, or a config file's contents.
    USER_INPUT = auto()
    # One section of it.
    USER_SECTION = auto()
    # The arguments that a parser did not know.
    LEFTOVERS = auto()


UNKNOWN = Opaque.UNKNOWN
MAX_CONTAINERS = 200


@dataclass(eq=False, slots=True)
class NameScope:
    """Line `n` of the statement that is being read is line `offset + n - 1` of `path`."""

    path: str
    offset: int = 0
    parent: "NameScope | None" = None
    variables: dict[str, object] = field(default_factory=dict)
    function: "Function | None" = None
    caller: "CallSite | None" = None

    def line(self, node: ast.stmt | ast.expr) -> int:
        return self.offset + node.lineno - 1

    def at(self, offset: int) -> "NameScope":
        """The same variables, for another statement of the file."""
        return NameScope(self.path, offset, self.parent, self.variables)


@dataclass(frozen=True, slots=True)
class External:
    """A builtin, or something of a dependency, by its dotted name."""

    name: str

    @property
    def last(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Module:
    path: str


@dataclass(frozen=True, slots=True)
class Imported:
    """An import that is followed only when its name is used."""

    module: str
    name: str
    importer: str


@dataclass(frozen=True, slots=True)
class TypeExpression:
    """A type alias."""

    node: ast.expr
    scope: NameScope


@dataclass(frozen=True, slots=True)
class Function:
    """`definition` is still text where it stands at the top of a file or class."""

    definition: Statement | ast.FunctionDef | ast.Lambda
    scope: NameScope
    owner: "SourceClass | None" = None
    receiver: object = None


@dataclass(eq=False)
class SourceClass:
    """A class of the tree. One that `type()` made has `made_fields` and no statement."""

    name: str
    scope: NameScope
    line: int
    statement: Statement | None = None
    bases: list[object] | None = None
    made_fields: dict[str, object] = field(default_factory=dict)

    @property
    def members(self) -> list[PlacedStatement]:
        return self.statement.members if self.statement else []


@dataclass(eq=False, slots=True)
class ClassInstance:
    """`of` is None for a parser's namespace."""

    of: SourceClass | None
    attributes: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Super:
    after: SourceClass
    receiver: object


@dataclass(frozen=True, slots=True)
class CallSite:
    arguments: list[object]
    keywords: dict[str, object]
    node: ast.Call
    scope: NameScope

    @property
    def values(self) -> list[object]:
        return [*self.arguments, *self.keywords.values()]

    @property
    def origin(self) -> tuple[str, int]:
        """The path and line where its first argument was written, which a helper passes on."""
        caller, first = self.scope.caller, self.node.args[:1]
        if (
            caller
            and first
            and isinstance(first[0], ast.Name)
            and self.arguments[0] in caller.values
        ):
            return caller.scope.path, caller.scope.line(caller.node)
        return self.scope.path, self.scope.line(self.node)

    def get(self, position: int, name: str, default: object = UNKNOWN) -> object:
        given = self.arguments[position : position + 1] or [default]
        return self.keywords.get(name, given[0])


def as_json(value: object, budget: Iterator[int] | None = None) -> "JsonValue | Opaque":
    """UNKNOWN unless all of it is literal. A list may hold itself, hence the budget."""
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    budget = budget or iter(range(1, MAX_CONTAINERS))
    if not isinstance(value, list | dict) or not next(budget, 0):
        return UNKNOWN
    items = []
    for item in value.values() if isinstance(value, dict) else value:
        converted = as_json(item, budget)
        if isinstance(converted, Opaque):
            return UNKNOWN
        items.append(converted)
    return dict(zip(map(str, value), items, strict=True)) if isinstance(value, dict) else items


def is_literal(value: object) -> bool:
    return value is None or isinstance(value, bool | int | float | str)
