"""The fields of dataclasses, TypedDicts, pydantic models and plain config classes."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from uptake.domain.schema import UnknownKeys
from uptake.schema.python.annotations import (
    CONTAINERS,
    SCALARS,
    WRAPPERS,
)
from uptake.schema.python.declarations import Declaration, DeclarationReader
from uptake.schema.python.source import Statement
from uptake.schema.python.tracing import StartUpTracer
from uptake.schema.python.values import (
    UNKNOWN,
    ClassInstance,
    External,
    Module,
    NameScope,
    SourceClass,
)

_SAME_EVERYWHERE = SCALARS | WRAPPERS | {*CONTAINERS, "Any", "field", "Field", "dataclasses"}
_ADDS_NO_FIELDS = re.compile(
    r"^(?:object|abc\.|typing\w*\.|collections\.|pydantic\w*\.|msgspec\.)|Mixin$"
)
_SUBCLASS = re.compile(r"\nclass (\w+)\((\w+)")
_PUBLIC_NAME = re.compile(r"[^_]\w*")
_FIELD_NAME = re.compile(r"[^_]\w*|_[a-z]\w*[^_]")
_BEFORE_VALIDATION = 'model_validator(mode="before"'
_QUOTED_NAME = re.compile(r'"([a-z]\w*)"(?= in |[,)\]:])')
_QUOTED_PATH = re.compile(r'"([a-z]\w*(?:\.\w+)+)"')
# A loader that also takes an older layout.
_TRANSLATES = re.compile(r"(?:translate|migrate|upgrade)_\w+\(")
_EXTRA = re.compile(r"""extra["']?\s*[=:]\s*["'](allow|ignore|forbid)""")


class ClassField(NamedTuple):
    name: str
    path: str
    line: int
    declaration: Declaration


# A declaration that names nothing outside itself holds in every release that has it.
_SELF_CONTAINED: WeakKeyDictionary[Statement, Declaration] = WeakKeyDictionary()


class FieldReader:
    def __init__(self, tracer: StartUpTracer) -> None:
        self.tracer = tracer
        self._declarations = DeclarationReader(tracer)
        self._unparsed: set[SourceClass] = set()
        self._taken_early: dict[SourceClass, set[str]] = {}
        self._own: dict[SourceClass, list[ClassField]] = {}
        self._all: dict[SourceClass, dict[str, ClassField]] = {}

    def fields(self, config_class: SourceClass) -> dict[str, ClassField]:
        """Inherited ones too."""
        if config_class not in self._all:
            fields: dict[str, ClassField] = {}
            for owner in reversed(self.tracer.ancestry(config_class)):
                if isinstance(owner, SourceClass):
                    if owner not in self._own:
                        self._own[owner] = list(self._declared(owner))
                    fields |= {field.name: field for field in self._own[owner]}
            self._all[config_class] = {
                name: field for name, field in fields.items() if field.declaration.is_settable
            }
        return self._all[config_class]

    def dependencies(self, config_class: SourceClass) -> list[str]:
        """Its bases that are a dependency's and may have fields, and any that we cannot parse."""
        self.fields(config_class)
        unparsed = [
            owner.name for owner in self.tracer.ancestry(config_class) if owner in self._unparsed
        ]
        bases = self.tracer.foreign_bases(config_class)
        return unparsed + [base.name for base in bases if not _ADDS_NO_FIELDS.search(base.name)]

    def heirs(self, config_class: SourceClass) -> list[SourceClass]:
        """The classes that extend it directly."""
        found = (
            self.tracer.attribute(Module(path), name)
            for path, name in self._extending.get(config_class.name, ())
        )
        return [
            heir
            for heir in found
            if isinstance(heir, SourceClass) and config_class in self.tracer.ancestry(heir)
        ]

    @cached_property
    def _extending(self) -> dict[str, list[tuple[str, str]]]:
        files, by_base = self.tracer.files, defaultdict(list)
        for path in files.sources:
            for name, base in files.scanned(path, _SUBCLASS.findall):
                by_base[base].append((path, name))
        return by_base

    def is_kind(self, config_class: SourceClass, library: str) -> bool:
        return any(library in base.name for base in self.tracer.foreign_bases(config_class))

    def unknown_keys(self, config_class: SourceClass) -> UnknownKeys:
        for owner in self.tracer.ancestry(config_class):
            if isinstance(owner, External):
                if owner.name.startswith(("pydantic_settings", "pydantic_config")):
                    return UnknownKeys.REFUSED
            elif any(
                member.name.startswith("from_") and member.has(_TRANSLATES)
                for _, member in owner.members
            ):
                return UnknownKeys.UNDETERMINED
            elif owner.statement and (extra := _EXTRA.search(owner.statement.text)):
                return UnknownKeys.REFUSED if extra[1] == "forbid" else UnknownKeys.IGNORED
        is_lenient = self.is_kind(config_class, "pydantic") or self.is_kind(
            config_class, "TypedDict"
        )
        return UnknownKeys.IGNORED if is_lenient else UnknownKeys.REFUSED

    def names_taken_early(self, config_class: SourceClass) -> set[str]:
        """What a validator or loader handles before the fields are checked: former names, say."""
        if config_class not in self._taken_early:
            names: set[str] = set()
            for owner in self.tracer.ancestry(config_class):
                for _, member in owner.members if isinstance(owner, SourceClass) else ():
                    if member.keyword == "def" and member.name.startswith("from_"):
                        names.update(_QUOTED_PATH.findall(member.text))
                    elif member.keyword == "def" and _BEFORE_VALIDATION in member.text:
                        names.update(_QUOTED_NAME.findall(member.text.partition(" def ")[2]))
            self._taken_early[config_class] = names - self.fields(config_class).keys()
        return self._taken_early[config_class]

    def _declared(self, owner: SourceClass) -> Iterator[ClassField]:
        path = owner.scope.path
        for name, value in owner.made_fields.items():
            default = ClassInstance(value) if isinstance(value, SourceClass) else UNKNOWN
            yield ClassField(
                name,
                path,
                owner.line,
                Declaration(self._declarations.annotations.of(value), default, True),
            )
        header = owner.statement.header if owner.statement else None
        if header is None:
            if owner.statement:
                self._cannot_parse(owner)
            return
        # A plain class among a dataclass's bases gives it no fields.
        has_fields = self.tracer.is_config_class(owner)
        # To pydantic, a leading underscore makes a private attribute.
        is_field = _PUBLIC_NAME if self.is_kind(owner, "pydantic") else _FIELD_NAME
        is_partial = any(keyword.arg == "total" for keyword in header.keywords)
        for offset, member in owner.members:
            offset += owner.scope.offset
            if member.name == "__init__" and isinstance(member.node, ast.FunctionDef):
                if not has_fields or not any(
                    not other.keyword and other.name for _, other in owner.members
                ):
                    yield from self._parameters(member.node.args, owner.scope.at(offset))
            elif has_fields and not member.keyword and is_field.fullmatch(member.name):
                declaration = self._member(member, owner.scope.at(offset))
                if member.node is None:
                    self._cannot_parse(owner)
                if declaration and is_partial:
                    declaration = replace(
                        declaration, type=replace(declaration.type, may_be_left_out=True)
                    )
                if declaration:
                    yield ClassField(member.name, path, offset + 1, declaration)

    def _cannot_parse(self, owner: SourceClass) -> None:
        self._unparsed.add(owner)
        self.tracer.files.unparsed.add(owner.scope.path)

    def _member(self, member: Statement, scope: NameScope) -> Declaration | None:
        if known := _SELF_CONTAINED.get(member):
            return known
        node = member.node
        if not isinstance(node, ast.AnnAssign):
            return None
        declaration = self._declarations.read(node.annotation, node.value, scope)
        if re.match(r"[^=]*\bClassVar\b", member.text):
            declaration = replace(declaration, is_settable=False)
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        if names - {member.name} <= _SAME_EVERYWHERE:
            _SELF_CONTAINED[member] = replace(
                declaration, type=replace(declaration.type, settings=None)
            )
        return declaration

    def _parameters(self, parameters: ast.arguments, scope: NameScope) -> Iterator[ClassField]:
        positional = parameters.args[1:]
        missing: list[ast.expr | None] = [None] * (len(positional) - len(parameters.defaults))
        defaults = [*missing, *parameters.defaults, *parameters.kw_defaults]
        for parameter, default in zip(positional + parameters.kwonlyargs, defaults, strict=False):
            declaration = self._declarations.read(
                parameter.annotation or ast.Name("Any"), default, scope
            )
            yield ClassField(
                parameter.arg, scope.path, scope.offset + parameter.lineno - 1, declaration
            )
