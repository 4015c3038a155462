"""What a name or an attribute refers to, across a tree's modules and class hierarchies."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace

from uptake.schema.files import TreeFiles
from uptake.schema.python.source import PlacedStatement, Statement
from uptake.schema.python.values import (
    UNKNOWN,
    ClassInstance,
    External,
    Function,
    Imported,
    Module,
    NameScope,
    Opaque,
    SourceClass,
    Super,
    TypeExpression,
)

_UNBOUND = object()
_DECLARES_FIELDS = re.compile(r"(?:\s*@.*\n)*?\s*@[\w.]*(?:dataclass|define|attr\.s|chz)")


class NameResolver(ABC):
    def __init__(self, files: TreeFiles) -> None:
        self.files = files
        self._modules: dict[str, NameScope] = {}
        self._ancestries: dict[SourceClass, list[SourceClass | External]] = {}

    @abstractmethod
    def evaluate(self, node: ast.expr, scope: NameScope) -> object: ...

    def module_scope(self, path: str) -> NameScope:
        if path not in self._modules:
            # The leading slash tells a path in the tree from one relative to the user's folder.
            self._modules[path] = NameScope(path, variables={"__file__": f"/{path}"})
        return self._modules[path]

    def lookup(self, name: str, scope: NameScope) -> object:
        while name not in scope.variables and scope.parent:
            scope = scope.parent
        value = self._variable(name, scope)
        return External(name) if value is _UNBOUND else value

    def dotted(self, name: str, importer: str = "") -> object:
        """What a string such as Hydra's `_target_` names."""
        module, _, last = name.rpartition(".")
        return self._follow(Imported(module, last, importer)) if module else UNKNOWN

    def attribute(self, owner: object, name: str) -> object:
        match owner:
            case External("sys") if name == "argv":
                return Opaque.USER_INPUT
            case Opaque.USER_INPUT | Opaque.USER_SECTION:
                return Opaque.USER_SECTION
            case External():
                dotted = f"{owner.name}.{name}"
                path = self.files.module(dotted)
                return Module(path) if path else External(dotted)
            case Module(path):
                inner = self.files.module(f".{name}", path) if "__init__" in path else None
                value = self._variable(name, self.module_scope(path))
                return value if value not in (_UNBOUND, UNKNOWN) or not inner else Module(inner)
            case ClassInstance(of, attributes) if name in attributes or of is None:
                return attributes.get(name, UNKNOWN)
            case ClassInstance(SourceClass() as of):
                return self._member(self.ancestry(of), name, owner)
            case SourceClass():
                return (
                    owner.name
                    if name == "__name__"
                    else self._member(self.ancestry(owner), name, owner)
                )
            case Super(after, ClassInstance(SourceClass() as of)) if after in self.ancestry(of):
                ancestry = self.ancestry(of)
                return self._member(ancestry[ancestry.index(after) + 1 :], name, owner.receiver)
            case str() if name == "parent":
                return owner.rpartition("/")[0] or "/"
            case str() | int() if name == "value":
                return owner
        return UNKNOWN

    def ancestry(self, source_class: SourceClass) -> list[SourceClass | External]:
        """The class and its bases, in Python's order of resolution."""
        if source_class not in self._ancestries:
            self._ancestries[source_class] = [source_class]
            header = source_class.statement.header if source_class.statement else None
            bases = source_class.bases or [
                self.evaluate(
                    base.value if isinstance(base, ast.Subscript) else base, source_class.scope
                )
                for base in (header.bases if header else ())
            ]
            lines: list[list[SourceClass | External]] = [
                self.ancestry(base) if isinstance(base, SourceClass) else [base]
                for base in (
                    base if isinstance(base, SourceClass | External) else External("?")
                    for base in bases
                )
            ]
            self._ancestries[source_class] = [source_class, *_merged(lines)]
        return self._ancestries[source_class]

    def foreign_bases(self, source_class: SourceClass) -> list[External]:
        return [base for base in self.ancestry(source_class) if isinstance(base, External)]

    def is_config_class(self, source_class: SourceClass) -> bool:
        for base in self.ancestry(source_class):
            if isinstance(base, External):
                if re.search(r"^pydantic|TypedDict$|NamedTuple$|Struct$", base.name):
                    return True
            elif base.statement and _DECLARES_FIELDS.match(base.statement.text):
                return True
        return False

    def enum_values(self, source_class: SourceClass) -> list[object] | None:
        if not any(base.last.endswith("Enum") for base in self.foreign_bases(source_class)):
            return None
        names = [member.name for _, member in source_class.members if not member.keyword]
        return [self.attribute(source_class, name) for name in names if name[:1].isalpha()]

    def _member(
        self, ancestry: list[SourceClass | External], name: str, receiver: object
    ) -> object:
        for owner in ancestry:
            if isinstance(owner, External):
                continue
            for offset, member in reversed(owner.members):
                if member.name != name:
                    continue
                scope = owner.scope.at(owner.scope.offset + offset)
                if member.keyword == "def":
                    return Function(member, scope, owner, receiver)
                if member.keyword == "class":
                    return SourceClass(name, scope, scope.offset + 1, member)
                if isinstance(member.node, ast.Assign | ast.AnnAssign) and member.node.value:
                    if "auto()" in member.text:
                        return name.lower()
                    return self.evaluate(member.node.value, scope)
        return UNKNOWN

    def _variable(self, name: str, scope: NameScope) -> object:
        variables = scope.variables
        if name not in variables:
            variables[name] = UNKNOWN  # Ends a circular definition.
            variables[name] = self._definition(name, scope)
        value = variables[name]
        if isinstance(value, Imported):
            variables[name] = UNKNOWN
            value = variables[name] = self._follow(value)
        return value

    def _follow(self, imported: Imported) -> object:
        path = self.files.module(imported.module, imported.importer)
        if not imported.name:
            return Module(path) if path else External(imported.module)
        value = self.attribute(Module(path) if path else External(imported.module), imported.name)
        return UNKNOWN if value is _UNBOUND else value

    def _definition(self, name: str, scope: NameScope) -> object:
        if scope.path not in self.files.tree.files:
            return _UNBOUND
        source = self.files.source(scope.path)
        if placed := source.named.get(name):
            value = self._defined(placed, scope)
            is_filled_later = isinstance(value, dict | list) and re.search(
                rf"{name}(?:\[.*\] = |\.(?:update|append|extend|add)\(| [+|]= )", source.text
            )
            return UNKNOWN if is_filled_later else value
        starred = []
        for offset, statement in source.imports_and_branches:
            if name in statement.text or "import *" in statement.text:
                for node in _unnested(statement.node):
                    bound = dict(imported_names(node, scope.path))
                    if name in bound:
                        return bound[name]
                    if "*" in bound:
                        starred.append(bound["*"])
                    if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
                        return self.nested_definition(node, scope.at(offset))
                    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name:
                        return UNKNOWN
        found = (self._follow(replace(imported, name=name)) for imported in starred)
        return next(
            (value for value in found if not isinstance(value, Opaque | External)), _UNBOUND
        )

    def nested_definition(self, node: ast.FunctionDef | ast.ClassDef, scope: NameScope) -> object:
        if isinstance(node, ast.FunctionDef):
            return Function(node, scope)
        first = scope.line(node.decorator_list[0] if node.decorator_list else node) - 1
        lines = self.files.source(scope.path).text.split("\n")
        text = "\n".join(lines[first : scope.offset + (node.end_lineno or 0) - 1])
        return SourceClass(node.name, scope.at(first), scope.line(node), Statement(text))

    def _defined(self, placed: PlacedStatement, module: NameScope) -> object:
        offset, statement = placed
        scope = module.at(offset)
        if statement.keyword == "def":
            return Function(statement, scope)
        if statement.keyword == "class":
            header = statement.header
            line = scope.line(header) if header else offset + 1
            return SourceClass(statement.name, scope, line, statement)
        node = statement.node
        if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
            return UNKNOWN
        value = self.evaluate(node.value, scope)
        is_type = value is UNKNOWN and isinstance(node.value, ast.Subscript | ast.BinOp)
        return TypeExpression(node.value, scope) if is_type else value


def imported_names(node: ast.stmt, importer: str) -> Iterator[tuple[str, Imported]]:
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        for alias in node.names:
            yield alias.asname or alias.name, Imported(module, alias.name, importer)
    elif isinstance(node, ast.Import):
        for alias in node.names:
            module = alias.name if alias.asname else alias.name.partition(".")[0]
            yield alias.asname or module, Imported(module, "", importer)


def _unnested(node: ast.stmt | None) -> Iterator[ast.stmt]:
    if isinstance(node, ast.If | ast.Try | ast.With):
        for inner in (*node.body, *getattr(node, "orelse", ())):
            yield from _unnested(inner)
    elif node:
        yield node


def _merged(lines: list[list[SourceClass | External]]) -> Iterator[SourceClass | External]:
    """C3 linearisation; where there is none, the first base leads."""
    while lines := [line for line in lines if line]:
        heads = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        head = next(heads, lines[0][0])
        yield head
        lines = [[base for base in line if base != head] for line in lines]
