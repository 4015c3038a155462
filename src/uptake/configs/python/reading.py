"""The settings of a Python script. Tree-sitter's grammar takes an excerpt too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import tree_sitter_python
from tree_sitter import Language, Node

from uptake.configs.parse_trees import faulty_nodes, parse_tree, refuse_too_many_words
from uptake.configs.python.command_lines import command_line_in, documented_settings
from uptake.configs.python.values import MAX_ALTERNATIVES, PythonValue, source_of, values_of
from uptake.configs.records import (
    Gap,
    GapKind,
    GivenSetting,
    Notation,
    Program,
    ProgramKind,
    Reading,
)
from uptake.domain.errors import LimitError
from uptake.domain.toml import TOO_DEEP
from uptake.domain.vocabulary import Syntax

_PYTHON = Language(tree_sitter_python.language())
_CONFIG_CLASS = re.compile(
    r"(?!Lora|BitsAndBytes|Generation|Auto|Peft)[A-Z]\w*(?:Config|Arguments|Args)"
)
_CONFIG_VARIABLE = re.compile(r"(?:\w*_)?(?:args|config|cfg)")
_PARSER = re.compile(r"\w+Parser(?:Plus)?")
_OWN_OBJECTIVE = re.compile(r"def \w{0,50}(?:loss|advantage|score)")
_BRANCHES = ("for_statement", "while_statement", "except_clause", "case_clause")
_MAX_ENTRIES = 5000


def read_python(text: str, file: str) -> Reading:
    refuse_too_many_words(text)
    root = parse_tree(_PYTHON, text.encode())
    script = _PythonScript(Reading(Syntax.PYTHON, file))
    script.constants["__name__"] = [PythonValue("__main__", is_text=True)]
    try:
        script.visit(root)
    except RecursionError as error:
        raise LimitError(TOO_DEEP) from error
    reading = script.reading
    reading.gaps += _faults(root, text, file)
    if any(gap.kind is GapKind.COMMAND_LINE for gap in reading.gaps):
        reading.settings[:0] = documented_settings(root, file)
    # What is called comes before what is only imported, and classes before functions.
    programs = {program.name: program for program in reversed(reading.programs + script.imported)}
    order = list(dict.fromkeys(program.name for program in reading.programs + script.imported))
    ordered = (programs[name] for name in order)
    reading.programs = sorted(ordered, key=lambda program: program.kind is ProgramKind.FUNCTION)
    return reading


def _faults(root: Node, text: str, file: str) -> Iterator[Gap]:
    """The dots that stand for the rest of an excerpt are none."""
    lines = text.split("\n")
    for node in faulty_nodes(root):
        if node.is_missing or source_of(node).strip(".,… \n"):
            line = min(_line(node), len(lines))
            yield Gap(GapKind.SYNTAX, lines[line - 1].strip()[:80], line, file)


def _kind(name: str) -> ProgramKind:
    if _CONFIG_CLASS.fullmatch(name):
        return ProgramKind.CONFIG_CLASS
    return ProgramKind.TRAINER if name.endswith("Trainer") else ProgramKind.FUNCTION


def _line(node: Node) -> int:
    return node.start_point[0] + 1


@dataclass
class _PythonScript:
    """Every function's body is read as if it were called once, where it stands."""

    reading: Reading
    constants: dict[str, list[PythonValue]] = field(default_factory=dict)
    dicts: dict[str, list[GivenSetting]] = field(default_factory=dict)
    # The config class that each variable holds.
    owners: dict[str, str] = field(default_factory=dict)
    imports: dict[str, Program] = field(default_factory=dict)
    imported: list[Program] = field(default_factory=list)
    branches: int = 0

    def visit(self, node: Node) -> None:
        if node.type == "import_from_statement":
            return self._import(node)
        if node.type == "if_statement":
            return self._if([node, *node.children_by_field_name("alternative")])
        if node.type == "call":
            return self._call(node)
        if node.type == "class_definition":
            self._subclass(node)
        if node.type == "keyword_argument" and node.parent and node.parent.is_error:
            self.reading.settings += self._keyword(node)
        if node.type in ("parameters", "for_statement"):
            bound = node.child_by_field_name("left") or node
            for name in re.findall(r"\w+", source_of(bound)):
                self.constants.pop(name, None)
        if settings := command_line_in(node, self.reading, self.constants):
            self.reading.settings += [
                replace(s, is_conditional=self.branches > 0) for s in settings
            ]
            return None
        self.branches += node.type in _BRANCHES
        for child in node.named_children:
            self.visit(child)
        self.branches -= node.type in _BRANCHES
        if node.type in ("assignment", "augmented_assignment"):
            self._assign(node)
        return None

    def _import(self, node: Node) -> None:
        module = source_of(node.child_by_field_name("module_name"))
        for child in node.children_by_field_name("name"):
            name, _, alias = source_of(child).partition(" as ")
            program = Program(_kind(name), name, _line(child), self.reading.file, module)
            self.imports[alias or name] = program
            self.imported.append(program)

    def _subclass(self, node: Node) -> None:
        name, bases = (
            source_of(node.child_by_field_name(part)) for part in ("name", "superclasses")
        )
        if "Trainer" in bases and _OWN_OBJECTIVE.search(source_of(node)):
            self._gap(GapKind.OWN_TRAINER, f"class {name}{bases}"[:200], node)

    def _if(self, clauses: list[Node]) -> None:
        before = self.branches
        for clause in clauses:
            condition = clause.child_by_field_name("condition")
            values = values_of(condition, self.constants) if condition else [PythonValue("True")]
            truths = {value.truth for value in values}
            body = clause.child_by_field_name("consequence") or clause.child_by_field_name("body")
            if body and truths != {False}:
                self.branches = max(self.branches, before + (truths != {True}))
                self.visit(body)
            if truths == {True}:
                break
        self.branches = before

    def _called(self, node: Node) -> Program | None:
        function = node.child_by_field_name("function") if node.type == "call" else None
        if not function or function.type not in ("identifier", "attribute"):
            return None
        last = function.child_by_field_name("attribute") or function
        name, module = source_of(last), source_of(function.child_by_field_name("object"))[:200]
        program = self.imports.get(name) if last is function else None
        program = program or Program(_kind(name), name, 0, self.reading.file, module)
        return replace(program, line=_line(node))

    def _call(self, node: Node) -> None:
        called, reading = self._called(node), self.reading
        if called and called.name == "add_argument":
            return
        if called and _PARSER.fullmatch(called.name) and _CONFIG_CLASS.search(source_of(node)):
            self._gap(GapKind.COMMAND_LINE, f"{called.name}(…)", node)
        if called and called.name == "update" and called.module in self.dicts:
            self.dicts[called.module] += self._entries(node)
        elif called and called.kind is ProgramKind.CONFIG_CLASS:
            reading.programs.append(called)
            reading.settings += [replace(s, owner=called.name) for s in self._entries(node, True)]
            return
        elif called:
            reading.programs.append(called)
            reading.call_arguments += [
                replace(setting, key=f"{called.name}.{setting.key}", owner=called.name)
                for setting in self._entries(node)
                if setting.is_known
            ]
        for child in node.named_children:
            self.visit(child)

    def _entries(self, node: Node, notes_gaps: bool = False) -> list[GivenSetting]:
        """The keyword arguments of a call, or the items of a dict."""
        if node.type == "identifier":
            return list(self.dicts.get(source_of(node), []))
        entries: list[GivenSetting] = []
        for child in (node.child_by_field_name("arguments") or node).named_children:
            if child.is_error and notes_gaps:
                self.visit(child)
            elif child.type in ("keyword_argument", "pair"):
                entries += self._keyword(child, notes_gaps)
            elif child.type == "dictionary" and "update" in source_of(node.children[0])[-6:]:
                entries += self._entries(child)
            elif child.type == "dictionary_splat" and self._is_dict(child.children[-1]):
                entries += self._entries(child.children[-1])
            elif child.type == "dictionary_splat" and notes_gaps:
                self._gap(GapKind.MORE_ARGUMENTS, source_of(child)[:200], child)
        return entries[:_MAX_ENTRIES]

    def _is_dict(self, node: Node) -> bool:
        if node.type == "call":
            return source_of(node.children[0]) == "dict"
        return node.type == "dictionary" or source_of(node) in self.dicts

    def _keyword(self, node: Node, is_of_a_config: bool = False) -> Iterator[GivenSetting]:
        key, value = source_of(node.children[0]).strip("\"'"), node.children[-1]
        nested = self._called(value)
        if is_of_a_config and nested and nested.kind is ProgramKind.CONFIG_CLASS:
            yield from (replace(s, key=f"{key}.{s.key}") for s in self._entries(value, True))
        else:
            yield from self._settings(key, value, _line(node))

    def _settings(self, key: str, value: Node, line: int) -> list[GivenSetting]:
        values = values_of(value, self.constants)
        blank = GivenSetting(key, "", line, self.reading.file, Notation.ARGUMENT)
        blank = replace(blank, is_conditional=self.branches > 0 or len(values) > 1)
        blank = replace(blank, is_one_of_several=not self.branches and len(values) > 1)
        return [
            replace(blank, value=v.text, is_known=v.is_known, is_text=v.is_text) for v in values
        ]

    def _assign(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if not left or not right:
            return
        right = node if node.type == "augmented_assignment" else right
        target = source_of(left)
        variable, _, key = target.partition(".")
        if left.type == "identifier":
            earlier = self.constants.get(target, []) if self.branches else []
            values = dict.fromkeys(earlier + values_of(right, self.constants))
            self.constants[target] = list(values)[-MAX_ALTERNATIVES:]
            if self._is_dict(right):
                self.dicts[target] = self.dicts.get(target, []) * bool(earlier) + self._entries(
                    right
                )
            elif (called := self._called(right)) and called.kind is ProgramKind.CONFIG_CLASS:
                self.owners[target] = called.name
        elif left.type == "subscript" and (name := source_of(left.children[0])) in self.dicts:
            item = source_of(left.child_by_field_name("subscript")).strip("\"'")
            self.dicts[name] += self._settings(item, right, _line(node))
        elif left.type == "attribute" and (
            variable in self.owners or _CONFIG_VARIABLE.fullmatch(variable)
        ):
            self.reading.settings += [
                replace(setting, owner=self.owners.get(variable, ""), is_assigned=True)
                for setting in self._settings(key, right, _line(node))
            ]

    def _gap(self, kind: GapKind, text: str, node: Node) -> None:
        self.reading.gaps.append(Gap(kind, text, _line(node), self.reading.file))
