"""What a field's annotation says about the values that it takes."""

import ast
from dataclasses import dataclass, replace

from uptake.domain.schema import JsonValue
from uptake.schema.python.tracing import StartUpTracer
from uptake.schema.python.values import (
    External,
    NameScope,
    Opaque,
    SourceClass,
    TypeExpression,
    as_json,
)

MAX_ALIASES = 12
SCALARS = frozenset({"int", "float", "str", "bool", "bytes", "None", "Path"})
CONTAINERS = {
    **dict.fromkeys(("list", "List", "Sequence", "ListConfig"), "list"),
    **dict.fromkeys(("dict", "Dict", "Mapping", "DictConfig"), "dict"),
    **{"tuple": "tuple", "Tuple": "tuple", "set": "set", "Set": "set"},
}
WRAPPERS = frozenset({"Optional", "Union", "Literal", "Annotated", "NotRequired", "Required"})


@dataclass(frozen=True, slots=True)
class FieldType:
    """A union. `choices` are closed if `takes_others` is false; `sections` are config classes."""

    names: tuple[str, ...] = ()
    choices: tuple[JsonValue, ...] = ()
    takes_others: bool = False
    sections: tuple[SourceClass, ...] = ()
    # None unless it may hold keys that we cannot list; then the dependency's class, or "".
    open_to: str | None = None
    may_be_left_out: bool = False
    # `Field(...)` inside `Annotated`.
    settings: TypeExpression | None = None

    @property
    def text(self) -> str:
        return " | ".join(sorted(self.names, key=lambda name: name == "None"))

    def __or__(self, other: "FieldType") -> "FieldType":
        return FieldType(
            tuple(dict.fromkeys(self.names + other.names)),
            self.choices + tuple(choice for choice in other.choices if choice not in self.choices),
            self.takes_others or other.takes_others,
            tuple(dict.fromkeys(self.sections + other.sections)),
            other.open_to if self.open_to is None else self.open_to,
            settings=self.settings or other.settings,
        )


_NONE = FieldType(("None",))
_ANYTHING = FieldType(("Any",), takes_others=True, open_to="")


class AnnotationReader:
    def __init__(self, tracer: StartUpTracer) -> None:
        self._tracer = tracer

    def read(self, node: ast.expr, scope: NameScope, depth: int = 0) -> FieldType:
        match node:
            case _ if depth > MAX_ALIASES:
                return _ANYTHING
            case ast.Constant(None):
                return _NONE
            case ast.Constant(str(text)):
                try:
                    return self.read(ast.parse(text, mode="eval").body, scope, depth + 1)
                except (SyntaxError, ValueError):
                    return _ANYTHING
            case ast.BinOp(left, ast.BitOr(), right):
                return self.read(left, scope, depth) | self.read(right, scope, depth)
            case ast.Subscript(generic, inside):
                parts = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                return self._generic(generic, parts, scope, depth + 1) if parts else _ANYTHING
        name = last_name(node)
        if name in SCALARS:
            return FieldType((name,), takes_others=True)
        if name in CONTAINERS:
            is_free = CONTAINERS[name] == "dict"
            return FieldType(
                (CONTAINERS[name],), takes_others=True, open_to="" if is_free else None
            )
        return _ANYTHING if name == "Any" else self.of(self._tracer.evaluate(node, scope), depth)

    def of(self, value: object, depth: int = 0) -> FieldType:
        if isinstance(value, TypeExpression):
            return self.read(value.node, value.scope, depth + 1)
        if isinstance(value, External):
            return FieldType((value.last,), takes_others=True, open_to=value.name)
        if not isinstance(value, SourceClass):
            return _ANYTHING
        if (members := self._tracer.enum_values(value)) is not None:
            return _among(members)
        if self._tracer.is_config_class(value):
            return FieldType((value.name,), takes_others=True, sections=(value,))
        return replace(_ANYTHING, names=(value.name,))

    def _generic(
        self, generic: ast.expr, parts: list[ast.expr], scope: NameScope, depth: int
    ) -> FieldType:
        name = last_name(generic)
        if name == "Literal":
            values = self._tracer.evaluate(ast.List(parts), scope)
            listed = values if isinstance(values, list) else []
            return _among(
                [item for part in listed for item in (part if isinstance(part, list) else [part])]
            )
        first = self.read(parts[0], scope, depth)
        if name == "Optional":
            return first | _NONE
        if name == "Union":
            for part in parts[1:]:
                first |= self.read(part, scope, depth)
            return first
        if name == "Annotated":
            calls = (part for part in parts if isinstance(part, ast.Call))
            settings = next((call for call in calls if last_name(call.func) == "Field"), None)
            # A validator may turn other values into this type.
            is_converted = "BeforeValidator" in "".join(
                last_name(getattr(part, "func", part)) for part in parts
            )
            first = first | _ANYTHING if is_converted and not first.sections else first
            return replace(first, settings=TypeExpression(settings, scope)) if settings else first
        if name in ("NotRequired", "Required", "Final", "InitVar"):
            return replace(first, may_be_left_out=name == "NotRequired")
        if name not in CONTAINERS:
            return self.read(generic, scope, depth)
        inner = [
            first,
            *(
                self.read(part, scope, depth)
                for part in parts[1:]
                if not isinstance(part, ast.Constant)
            ),
        ]
        text = f"{CONTAINERS[name]}[{', '.join(part.text for part in inner)}]"
        if CONTAINERS[name] == "dict" or first.sections or first.open_to is not None:
            return FieldType((text,), takes_others=True, open_to="")
        return FieldType((text,), first.choices, first.takes_others)


def last_name(node: ast.expr) -> str:
    return (
        node.id
        if isinstance(node, ast.Name)
        else node.attr
        if isinstance(node, ast.Attribute)
        else ""
    )


def type_of(value: JsonValue) -> str:
    return "None" if value is None else type(value).__name__


def _among(values: list[object]) -> FieldType:
    known = [value for value in map(as_json, values) if not isinstance(value, Opaque)]
    names = tuple(dict.fromkeys(map(type_of, known)))
    choices = tuple(value for value in known if value is not None)
    return FieldType(names or ("Any",), choices, takes_others=len(known) < len(values))
