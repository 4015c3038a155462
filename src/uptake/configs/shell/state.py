"""One shell process: its variables, and how it goes on where a condition cannot be decided."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self, TypeVar

from tree_sitter import Node

from uptake.configs.shell.expansion import Expander
from uptake.configs.shell.quoting import split_words
from uptake.configs.shell.syntax import ParsedScript
from uptake.configs.shell.text import EMPTY, ShellText
from uptake.configs.shell.trace import Trace
from uptake.configs.shell.variables import Elements, Variables, keys_of

T = TypeVar("T")
# Whether a command succeeds; None where only running it would tell.
Success = bool | None
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[([^\]]*)\])?(\+?)=", re.ASCII)


class Jump(Exception):
    """`exit`, `return`, `break` or `continue`."""


@dataclass
class ShellState:
    trace: Trace
    variables: Variables = field(default_factory=Variables)
    functions: dict[str, tuple[ParsedScript, Node]] = field(default_factory=dict)
    # For each function being run, what its local variables hide.
    frames: list[dict[str, list[Elements] | None]] = field(default_factory=list)
    directory: str = "."
    exports_all: bool = False
    # None stands for the output of a command that we do not imitate.
    output: list[ShellText | None] = field(default_factory=list)

    def run_text(self, code: ShellText) -> Success:
        raise NotImplementedError

    def call(self, function: str) -> Success:
        raise NotImplementedError

    def subshell(self, variables: Variables | None = None) -> Self:
        self.trace.count_steps(len(self.variables.alternatives) // 50)
        variables = variables or self.variables.copy()
        return type(self)(self.trace, variables, dict(self.functions), directory=self.directory)

    def expander(self, is_in_test: bool = False) -> Expander:
        return Expander(self.variables, self._output_of, self.trace.count_characters, is_in_test)

    def printed(self) -> ShellText | None:
        parts = [text for text in self.output if text is not None]
        return ShellText.joined(parts) if len(parts) == len(self.output) else None

    def _output_of(self, code: ShellText) -> ShellText | None:
        shell = self.subshell()
        with suppress(Jump):
            shell.run_text(code)
        printed = shell.printed()
        return printed and printed[: len(printed.chars.rstrip("\n"))]

    def variants(self, expand: Callable[[], T]) -> list[T]:
        """What `expand` gives for each alternative of the variables that it reads."""
        variables = self.variables
        results: list[T] = []
        variables.choices_met = 1
        while len(results) < variables.choices_met:
            variables.choice = len(results)
            results.append(expand())
        variables.choice = 0
        return [result for index, result in enumerate(results) if result not in results[:index]]

    def either(self, branches: Sequence[Callable[[], Success]]) -> Success:
        """Runs each from the same start. Afterwards a variable holds whatever one left in it."""
        if len(branches) == 1:
            return branches[0]()
        before, printed = self.variables, len(self.output)
        ends: list[Variables] = []
        outcomes: set[Success] = set()
        self.trace.undecided_branches += 1
        for branch in branches:
            self.trace.count_steps(1 + len(before.alternatives) // 10)
            self.variables = before.copy()
            try:
                outcomes.add(branch())
                ends.append(self.variables)
            except Jump as jump:
                outcomes.add(None)
                ends += [self.variables] * (jump.args != ("exit",))
        self.trace.undecided_branches -= 1
        self.variables = before
        before.merge(ends)
        self.output += [None] * (len(self.output) > printed)
        return outcomes.pop() if len(outcomes) == 1 else None

    def assign(self, word: ShellText, elements: list[ShellText] | None = None) -> str:
        """`word` is `NAME=value` as typed, and `elements` the words of an array. Gives the name."""
        parts = ASSIGNMENT.match(word.chars)
        if not parts:
            return ""
        name, subscript, appends = parts.groups()
        if elements is None and word.chars[parts.end() :].startswith("("):
            elements = split_words(word[parts.end() + 1 : -1])
        if keys_of(name) in self.variables.alternatives:
            pairs = [word[len(name) :]] if elements is None else elements
            self._assign_by_key(name, pairs, keeps=elements is None or bool(appends))
            return name

        def value() -> Elements:
            expander = self.expander()
            old = (self.variables.get(name) or []) if appends or subscript else []
            if elements is not None:
                return old + [text for element in elements for text in expander.fields(element)]
            new = expander.string(word[parts.end() :])
            index = expander.number(word.saying(subscript)) if subscript else 0
            if index is None:
                return [*old, new]
            start = ShellText.joined(old[index:][:1]) if appends else EMPTY
            self.trace.count_characters(len(start.chars))
            return [*old[:index], ShellText.joined([start, new]), *old[index + 1 :]]

        self.variables.set(name, self.variants(value))
        self.trace.assigned[name] = self.variables.alternatives[name][-1]
        if self.exports_all:
            self.variables.exported |= {name}
        return name

    def _assign_by_key(self, name: str, pairs: list[ShellText], keeps: bool) -> None:
        """Each pair is `[key]=value`, as typed."""

        def table() -> tuple[Elements, Elements]:
            string = self.expander().string
            keys, values = (
                self.variables.get(variable) or [] for variable in (keys_of(name), name)
            )
            items = {k.chars: (k, v) for k, v in zip(keys, values, strict=False) if keeps}
            for pair in pairs:
                if (end := pair.chars.find("]=")) > 0:
                    key = string(pair[1:end])
                    items[key.chars] = key, string(pair[end + 2 :])
            self.trace.count_characters(len(items))
            return [key for key, _ in items.values()], [value for _, value in items.values()]

        keys, values = self.variants(lambda: table()[0]), self.variants(lambda: table()[1])
        self.variables.set(keys_of(name), keys)
        self.variables.set(name, values)

    def restore(self, hidden: dict[str, list[Elements] | None]) -> None:
        for name, values in hidden.items():
            if values is None:
                self.variables.alternatives.pop(name, None)
            else:
                self.variables.alternatives[name] = values
