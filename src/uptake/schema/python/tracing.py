"""Follows an entry point's start-up, statement by statement, until its config is loaded.

Only calls that may bear on the config are entered, so the trainer itself is never parsed.
"""

import ast
import re

from uptake.domain.schema import Loader, UnknownKeys
from uptake.schema.files import TreeFiles
from uptake.schema.python.loaders import ArgumentParser, StartUp, is_yaml_path, unfollowed
from uptake.schema.python.source import Statement
from uptake.schema.python.standard_library import method_call, standard_call
from uptake.schema.python.statements import MAX_STEPS, RETURNED, StatementFollower
from uptake.schema.python.values import (
    UNKNOWN,
    CallSite,
    ClassInstance,
    External,
    Function,
    NameScope,
    Opaque,
    SourceClass,
    Super,
)

MAX_DEPTH = 10
# A function this short may be a wrapper around the one that loads the config.
SHORT_FUNCTION = 900
_LOADS_CONFIG = re.compile(
    r"add_argument|Parser\(|parse_\w*arg|OmegaConf|hydra|from_dict\(|from_cli|sys\.argv|cli\(|toml"
)
_LEADS_ON = re.compile(r"main|^_*parse|^(?:get|load)_(?:args|config)")
_RUN_ON_IMPORT = re.compile(r"[pP]arse|add_argument|OmegaConf|cli\(|^main\(")
_TAKES_ARGUMENTS = re.compile(r"def __init__\(\s*self,\s*(?:\*?args|argv)\b")


class StartUpTracer(StatementFollower):
    def __init__(self, files: TreeFiles) -> None:
        super().__init__(files)
        self._entered: list[object] = []

    def trace(self, path: str, function: str = "", *, is_helper: bool = False) -> StartUp:
        """As `python path` would start, or a console command that calls `function`.

        A helper is given a parser if it takes one, and need not parse anything itself.
        """
        self._start_up = start_up = StartUp()
        self._steps, self._entered = MAX_STEPS, []
        module = self.module_scope(path)
        for offset, statement in self.files.source(path).statements:
            if statement.is_main_guard:
                if not function and isinstance(statement.node, ast.If):
                    self._run(statement.node.body, module.at(offset), is_certain=True)
            elif not statement.keyword and _RUN_ON_IMPORT.search(statement.text) and statement.node:
                self._run([statement.node], module.at(offset), is_certain=True)
        if function and isinstance(start := self.lookup(function, module), Function):
            given = ArgumentParser()
            site = CallSite(
                [given] if is_helper else [],
                {},
                ast.Call(ast.Name(function), [], [], lineno=1),
                module,
            )
            returned = self._enter(start, site)
            for parser in (given, returned) if is_helper else ():
                if isinstance(parser, ArgumentParser) and (parser.flags or parser.classes):
                    start_up.parsers.append(parser)
        # What is evaluated from here on is a default, and belongs to no start-up.
        self._start_up, self._steps = StartUp(), MAX_STEPS
        return start_up

    def call(self, node: ast.Call, scope: NameScope) -> object:
        if isinstance(node.func, ast.Attribute):
            receiver, method = self.evaluate(node.func.value, scope), node.func.attr
            if isinstance(receiver, ArgumentParser):
                return self._start_up.parser_call(receiver, method, self.call_site(node, scope))
            if isinstance(receiver, str | dict | list):
                return method_call(receiver, method, self.call_site(node, scope))
            if isinstance(receiver, SourceClass) and re.match(
                "from_|model_validate|parse_", method
            ):
                site = self.call_site(node, scope)
                if Opaque.USER_INPUT in site.values and self.is_config_class(receiver):
                    self._start_up.builds(receiver)
                    return ClassInstance(receiver)
            callee = self.attribute(receiver, method)
        else:
            callee = self.evaluate(node.func, scope)
        return self.called(callee, self.call_site(node, scope))

    def called(self, callee: object, site: CallSite) -> object:
        if Opaque.LEFTOVERS in site.values:
            self._start_up.leftovers_are(UnknownKeys.UNDETERMINED)
        if Opaque.USER_SECTION in site.values:
            # A class that is built from one section does not describe the whole config.
            return unfollowed(site)
        if isinstance(callee, Function) and self._may_load_config(callee, site):
            return self._enter(callee, site)
        if isinstance(callee, SourceClass):
            return self._instantiate(callee, site)
        if isinstance(callee, External):
            return self._external_call(callee, site)
        return unfollowed(site)

    def _external_call(self, callee: External, site: CallSite) -> object:
        function = site.scope.function
        if callee.name == "super" and function and function.owner:
            return Super(function.owner, function.receiver)
        providers = [value for value in site.values if isinstance(value, Function)]
        if providers and "parse" in callee.last:
            # A dependency's parser, which calls back for the framework's own flags.
            parser = ArgumentParser(shared_with=[callee.name])
            self._enter(providers[0], CallSite([parser], {}, site.node, site.scope))
            return self._start_up.parsed(parser, callee.last, site)
        value = standard_call(callee, site)
        return self._start_up.library_call(callee, site) if value is UNKNOWN else value

    def _instantiate(self, source_class: SourceClass, site: CallSite) -> object:
        if any(base.last.endswith("ArgumentParser") for base in self.foreign_bases(source_class)):
            return ArgumentParser.made(site)
        if self.is_config_class(source_class):
            if "_cli_parse_args" in site.keywords:
                self._start_up.loader = Loader.NESTED_FLAGS
                self._start_up.builds(source_class)
            elif site.keywords.get("**") is Opaque.USER_INPUT:
                self._start_up.builds(source_class)
            return ClassInstance(source_class, site.keywords)
        instance = ClassInstance(source_class)
        if not self._start_up.has_begun and len(self._entered) < 3:
            self.called(self.attribute(instance, "__init__"), site)
        return instance

    def _may_load_config(self, function: Function, site: CallSite) -> bool:
        if self._start_up.is_complete:
            return False
        definition = function.definition
        if not isinstance(definition, Statement) or any(
            isinstance(value, ArgumentParser | SourceClass)
            or is_yaml_path(value)
            or (isinstance(value, Function) and definition.name != "__init__")
            for value in site.values
        ):
            return True
        if _LEADS_ON.search(definition.name) or definition.has(_LOADS_CONFIG):
            return True
        if definition.name == "__init__":
            return definition.has(_TAKES_ARGUMENTS)
        is_near = not self._start_up.has_begun and len(self._entered) < 3
        return is_near and len(definition.text) < SHORT_FUNCTION

    def _enter(self, function: Function, site: CallSite) -> object:
        definition = function.definition
        node = definition.node if isinstance(definition, Statement) else definition
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            self.files.unparsed.add(function.scope.path)
            return unfollowed(site)
        if node in self._entered or len(self._entered) > MAX_DEPTH or not self.spend():
            return unfollowed(site)
        scope = NameScope(
            function.scope.path, function.scope.offset, function.scope, {}, function, site
        )
        self._entered.append(node)
        try:
            self._bind(node.args, self._arguments(node, function, site), site.keywords, scope)
            if isinstance(node, ast.Lambda):
                return self.evaluate(node.body, scope)
            self._run(node.body, scope, is_certain=True)
            return scope.variables.get(RETURNED)
        finally:
            self._entered.pop()

    def _arguments(self, node: ast.AST, function: Function, site: CallSite) -> list[object]:
        """With what its decorators and its receiver add."""
        receiver = function.receiver
        for decorator in getattr(node, "decorator_list", ()):
            is_called = isinstance(decorator, ast.Call)
            name = self.evaluate(decorator.func if is_called else decorator, function.scope)
            if is_called and name == External("hydra.main"):
                self._start_up.hydra_main(self.call_site(decorator, function.scope))
                return [Opaque.USER_INPUT]
            if name == External("staticmethod"):
                return site.arguments
            if name == External("classmethod"):
                return [
                    receiver.of if isinstance(receiver, ClassInstance) else receiver,
                    *site.arguments,
                ]
        return (
            [receiver, *site.arguments] if isinstance(receiver, ClassInstance) else site.arguments
        )

    def _bind(
        self,
        parameters: ast.arguments,
        given: list[object],
        named: dict[str, object],
        scope: NameScope,
    ) -> None:
        positional = [parameter.arg for parameter in parameters.posonlyargs + parameters.args]
        by_name = [parameter.arg for parameter in parameters.kwonlyargs]
        defaults = dict(zip(reversed(positional), reversed(parameters.defaults), strict=False))
        defaults |= {
            name: node for name, node in zip(by_name, parameters.kw_defaults, strict=True) if node
        }
        values = dict(zip(positional, given, strict=False)) | named
        for name in positional + by_name:
            has_default = name not in values and name in defaults and "**" not in named
            scope.variables[name] = (
                self.evaluate(defaults[name], scope) if has_default else values.get(name, UNKNOWN)
            )
        if parameters.vararg:
            scope.variables[parameters.vararg.arg] = given[len(positional) :]
        if parameters.kwarg:
            rest = {name: value for name, value in named.items() if name not in scope.variables}
            scope.variables[parameters.kwarg.arg] = rest
