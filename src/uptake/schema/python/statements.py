"""Follows a block of statements: both sides of a branch, unless the source decides it."""

import ast

from uptake.domain.schema import UnknownKeys
from uptake.schema.files import TreeFiles
from uptake.schema.python.expressions import ExpressionEvaluator, either, truth, unpacked
from uptake.schema.python.loaders import StartUp
from uptake.schema.python.names import imported_names
from uptake.schema.python.values import (
    UNKNOWN,
    ClassInstance,
    NameScope,
    Opaque,
    SourceClass,
)

MAX_STEPS = 20_000
# After the config is loaded, a check of what was left over follows within so many statements.
STATEMENTS_AFTER = 2
# The variable that holds a function's result.
RETURNED = "return"


class StatementFollower(ExpressionEvaluator):
    def __init__(self, files: TreeFiles) -> None:
        super().__init__(files)
        self._start_up = StartUp()
        self._steps = MAX_STEPS

    def spend(self) -> bool:
        self._steps -= 1
        return self._steps > 0

    def _run(self, body: list[ast.stmt], scope: NameScope, is_certain: bool) -> bool:
        """Whether the block always leaves."""
        remaining = STATEMENTS_AFTER + 1
        for node in body:
            remaining -= self._start_up.is_complete
            if remaining <= 0 or not self.spend():
                break
            if self._step(node, scope, is_certain):
                return True
        return False

    def _step(self, node: ast.stmt, scope: NameScope, is_certain: bool) -> bool:
        match node:
            case ast.Expr(value):
                self.evaluate(value, scope)
            case ast.Assign([target, *_], value):
                self._assign(target, self.evaluate(value, scope), scope, is_certain)
            case ast.AnnAssign(target, annotation, ast.expr() as value):
                result = self.evaluate(value, scope)
                declared = self.evaluate(annotation, scope) if result is Opaque.USER_INPUT else None
                if isinstance(declared, SourceClass) and self.is_config_class(declared):
                    self._start_up.builds(declared, UnknownKeys.IGNORED)
                self._assign(target, result, scope, is_certain)
            case ast.AugAssign(target):
                self._assign(target, UNKNOWN, scope, is_certain)
            case ast.If(test, body, orelse):
                holds = truth(self.evaluate(test, scope))
                if holds is not None:
                    return self._run(body if holds else orelse, scope, is_certain)
                self._note_refusal(node, scope)
                self._start_up.open_branches += 1
                leaving = [self._run(branch, scope, False) for branch in (body, orelse)]
                self._start_up.open_branches -= 1
                return all(leaving)
            case ast.For(target, among, body, orelse):
                items = self.iterated(self.evaluate(among, scope))
                for _ in self.rounds(target, [UNKNOWN] if items is None else items, scope):
                    self._run(body, scope, is_certain and items is not None)
                self._run(orelse, scope, False)
            case ast.With(items_entered, body):
                for item in items_entered:
                    if item.optional_vars:
                        opened = self.evaluate(item.context_expr, scope)
                        self._assign(item.optional_vars, opened, scope, True)
                return self._run(body, scope, is_certain)
            case ast.Try(body, _, orelse):
                return self._run(body + orelse, scope, is_certain)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                scope.variables[name] = self.nested_definition(node, scope)
            case ast.Import() | ast.ImportFrom():
                scope.variables.update(imported_names(node, scope.path))
            case ast.Return(value):
                result = self.evaluate(value, scope) if value else None
                scope.variables[RETURNED] = either(scope.variables.get(RETURNED, result), result)
                return True
            case ast.Raise() | ast.Continue():
                return True
        return False

    def _assign(self, target: ast.expr, value: object, scope: NameScope, is_certain: bool) -> None:
        if isinstance(target, ast.Attribute):
            if isinstance(owner := self.evaluate(target.value, scope), ClassInstance):
                owner.attributes[target.attr] = value
        elif isinstance(target, ast.Subscript):
            owner, name = self.evaluate(target.value, scope), self.evaluate(target.slice, scope)
            if isinstance(owner, dict) and isinstance(name, str):
                owner[name] = value
        for variable, part in unpacked(target, value):
            earlier = scope.variables.get(variable, part)
            scope.variables[variable] = part if is_certain else either(part, earlier)

    def _note_refusal(self, node: ast.If, scope: NameScope) -> None:
        """`if leftovers: raise` makes a lenient parser strict."""
        if self._start_up.parsers and Opaque.LEFTOVERS in scope.variables.values():
            names = (part.id for part in ast.walk(node.test) if isinstance(part, ast.Name))
            if any(scope.variables.get(name) is Opaque.LEFTOVERS for name in names):
                raises = any(isinstance(part, ast.Raise) for part in ast.walk(node))
                self._start_up.leftovers_are(
                    UnknownKeys.REFUSED if raises else UnknownKeys.UNDETERMINED
                )
