"""Walk a script's statements in the order that bash would. No program is ever started."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from tree_sitter import Node

from uptake.configs.shell.arguments import looks_like_a_setting
from uptake.configs.shell.commands import carry_out
from uptake.configs.shell.conditions import holds, matches, negated
from uptake.configs.shell.quoting import split_words
from uptake.configs.shell.redirections import Redirections, redirections_of
from uptake.configs.shell.state import ASSIGNMENT, Jump, ShellState, Success
from uptake.configs.shell.syntax import ParsedScript
from uptake.configs.shell.text import ShellText
from uptake.configs.shell.variables import keys_of

_MAX_ROUNDS = 12
_NONE = Redirections()
_LINE_END = re.compile(r"(?<!\\)\n")
_CHANGED = re.compile(r"([A-Za-z_]\w*+)\s*+(?:\+\+|--|[-+*/]?=(?!=))")


class Shell(ShellState):
    def run_text(self, code: ShellText) -> Success:
        self.trace.count_steps(2 + len(code.chars) // 100)
        script = ParsedScript.parse(code)
        self.trace.sources.append(code.chars)
        self.trace.gaps += script.faults()
        return self._run_all(script, script.root.named_children)

    def call(self, function: str) -> Success:
        return self._run(*self.functions[function])

    def _run_all(self, script: ParsedScript, nodes: Sequence[Node]) -> Success:
        outcome: Success = True
        for node in nodes:
            if node.is_named and node.type != "comment":
                outcome = self._run(script, node)
        return outcome

    def _run(self, script: ParsedScript, node: Node, outer: Redirections = _NONE) -> Success:
        self.trace.count_steps()
        children = node.children
        match node.type:
            case "command":
                return self._command(script, node, outer)
            case "redirected_statement":
                return self._redirected(script, node, outer)
            case "variable_assignment":
                self._assignment(script, node)
            case "declaration_command" | "unset_command":
                self._declare(script, node)
            case "list":
                return self._list(script, _flattened(node), outer)
            case "pipeline":
                return self._pipeline(script, node.named_children, outer)
            case "negated_command":
                return negated(self._run_all(script, children))
            case "test_command" | "compound_statement" if children[0].type != "{":
                return self._test(script.source(node))
            case "if_statement":
                return self._if(script, children)
            case "case_statement":
                self._case(script, node)
            case "for_statement":
                self._for(script, node)
            case "while_statement" | "c_style_for_statement":
                self._while(script, node)
            case "function_definition":
                name = script.source(node.named_children[0]).chars
                self.functions[name] = (script, node.child_by_field_name("body") or children[-1])
            case "subshell":
                with suppress(Jump):
                    return self.subshell()._run_all(script, children)
            case _:
                return self._run_all(script, children)
        return True

    def _assignment(self, script: ParsedScript, node: Node) -> str:
        value = node.child_by_field_name("value")
        if not value or value.type != "array":
            return self.assign(script.source(node))
        elements = (child for child in value.named_children if child.type != "comment")
        return self.assign(script.source(node), script.words(elements))

    def _declare(self, script: ParsedScript, node: Node) -> None:
        keyword, variables = node.children[0].type, self.variables
        is_associative = False
        for child in node.named_children:
            word = script.source(child)
            name = re.split(r"[+=\[]", word.chars.strip("\"'"))[0]
            if keyword in ("local", "declare", "typeset") and self.frames:
                self.frames[-1].setdefault(name, variables.alternatives.get(name))
            if keyword == "export":
                variables.exported |= {name}
            if word.chars.startswith("-"):
                is_associative |= "A" in word.chars
                continue
            if is_associative:
                variables.set(name, [[]])
                variables.set(keys_of(name), [[]])
            if child.type == "variable_assignment":
                self._assignment(script, child)
            elif keyword in ("unset", "local"):
                variables.set(name, [[]])
            elif parts := ASSIGNMENT.match((text := self.expander().string(word)).chars):
                variables.set(parts[1], [[text[parts.end() :]]])

    def _command(self, script: ParsedScript, node: Node, outer: Redirections) -> Success:
        children = node.named_children
        assignments = [child for child in children if child.type == "variable_assignment"]
        # The grammar takes a line of several assignments for the start of the next command.
        start = (node.child_by_field_name("name") or node).start_byte
        for child, following in pairwise([*assignments, None]):
            end = following.start_byte if following else start
            if child and _LINE_END.search(script.text.chars, child.end_byte, end):
                while child in assignments:
                    self._assignment(script, assignments.pop(0))
        own = redirections_of(script, children, self.expander())
        skipped = ("variable_assignment", "comment", "file_redirect", "herestring_redirect")
        nodes = [child for child in children if child.type not in skipped]
        words = script.words([*nodes, *own.arguments, *outer.arguments])
        if words and looks_like_a_setting(words[0]):
            words, assignments = [*map(script.source, assignments), *words], []

        def expand() -> list[ShellText]:
            expander = self.expander()
            return [text for word in words for text in expander.fields(word)]

        variants = self.variants(expand)
        if len(words) > 1 and ASSIGNMENT.match(words[0].chars):
            self.trace.strays.append(variants[-1])
            return None
        names = [re.split(r"[+=\[]", script.source(child).chars)[0] for child in assignments]
        hidden = {name: self.variables.alternatives.get(name) for name in names}
        exported = self.variables.exported
        self.variables.exported |= {self._assignment(script, child) for child in assignments}
        stdin = own.stdin or outer.stdin
        outcome = self.either([partial(carry_out, self, fields, stdin) for fields in variants])
        if assignments and variants[0]:
            self.restore(hidden)
            self.variables.exported = exported
        return outcome

    def _redirected(self, script: ParsedScript, node: Node, outer: Redirections) -> Success:
        body = node.child_by_field_name("body")
        redirections = redirections_of(script, node.named_children, self.expander())
        redirections.stdin = redirections.stdin or outer.stdin
        printed = len(self.output)
        outcome = self._run(script, body, redirections) if body else True
        if redirections.target or redirections.piped_to:
            parts, self.output = self.output[printed:], self.output[:printed]
            known = [text for text in parts if text is not None]
            text = ShellText.joined(known) if known and len(known) == len(parts) else None
            if redirections.piped_to:
                return self._pipeline(script, redirections.piped_to, Redirections(stdin=text))
            if redirections.target and text:
                self.trace.files.write(
                    redirections.target, text.shown, *text.origin, redirections.appends
                )
        return self._run_all(script, redirections.followed_by) and outcome

    def _pipeline(
        self, script: ParsedScript, stages: Sequence[Node], outer: Redirections
    ) -> Success:
        stdin = outer.stdin
        for stage in stages:
            shell = self.subshell()
            arguments = outer.arguments if stage is stages[-1] else []
            with suppress(Jump):
                shell._run(script, stage, Redirections(arguments, stdin))
            stdin = shell.printed()
        self.output.append(stdin)
        return None

    def _list(self, script: ParsedScript, nodes: list[Node], outer: Redirections) -> Success:
        """`a && b || c`. What follows an undecided `a` is one branch, so `c` sees what `b` set."""

        def rest(index: int, outcome: Success) -> Success:
            if index >= len(nodes) - 1:
                return outcome
            if outcome is None:
                runs_next = nodes[index].type == "&&"
                return self.either([partial(rest, index, so) for so in (not runs_next, runs_next)])
            if outcome != (nodes[index].type == "&&"):
                return rest(index + 2, outcome)
            is_last = index + 2 == len(nodes)
            result = self._run(script, nodes[index + 1], outer if is_last else _NONE)
            # Only the first failure of a chain needs a branch of its own.
            goes_on = result is None and not is_last and self.trace.undecided_branches > 1
            return rest(index + 2, nodes[index + 2].type == "&&" if goes_on else result)

        return rest(1, self._run(script, nodes[0]))

    def _test(self, source: ShellText) -> Success:
        def result() -> Success:
            expander = self.expander(is_in_test=True)
            if source.chars.startswith("(("):
                number = expander.number(source[2:-2])
                return None if number is None else number != 0
            return holds([expander.string(word) for word in split_words(source)[1:-1]])

        if source.chars.startswith("((") and (changed := _CHANGED.search(source.chars)):
            self.variables.set(changed[1], [[source.hidden()]])
        results = self.variants(result)
        return results[0] if len(results) == 1 and self.trace.decides else None

    def _choose(
        self, outcome: Success, taken: Callable[[], Success], otherwise: Callable[[], Success]
    ) -> Success:
        if outcome is None:
            return self.either([otherwise, taken])
        return taken() if outcome else otherwise()

    def _if(self, script: ParsedScript, nodes: list[Node]) -> Success:
        kinds = [node.type for node in nodes]
        if "then" not in kinds:
            return self._run_all(script, nodes)
        then = kinds.index("then")
        clauses = [node for node in nodes if node.type in ("elif_clause", "else_clause")]
        body = [node for node in nodes[then:] if node not in clauses]
        later = [*clauses[0].children, *clauses[1:]] if clauses else []
        outcome = self._run_all(script, nodes[:then])
        taken = partial(self._run_all, script, body)
        return self._choose(outcome, taken, partial(self._if, script, later))

    def _case(self, script: ParsedScript, node: Node) -> None:
        subject = script.source(node.child_by_field_name("value") or node)
        values = self.variants(lambda: self.expander(is_in_test=True).string(subject))
        branches: list[Callable[[], Success]] = []
        for item in (child for child in node.children if child.type == "case_item"):
            nodes = item.children_by_field_name("value")
            patterns = [self.expander().string(word) for word in script.words(nodes)]
            body = [child for child in item.children if child not in nodes]
            takes_all = any(pattern.chars == "*" for pattern in patterns)
            results = [{matches(value, pattern) for pattern in patterns} for value in values]
            if takes_all or not self.trace.decides or any(found - {False} for found in results):
                branches.insert(0, partial(self._run_all, script, body))
            if self.trace.decides:
                values = [v for v, found in zip(values, results, strict=True) if True not in found]
            if takes_all or not values:
                break
        else:
            branches.insert(0, lambda: True)
        self.either(branches)

    def _for(self, script: ParsedScript, node: Node) -> None:
        name = script.source(node.child_by_field_name("variable") or node).chars
        words = script.words(node.children_by_field_name("value"))
        expand = self.expander().fields
        items = self.variants(lambda: [text for word in words for text in expand(word)])[-1]
        for item in items[: _MAX_ROUNDS if len(items) > 100 else None]:
            self.variables.set(name, [[item]])
            if not self._round(script, node):
                break

    def _while(self, script: ParsedScript, node: Node) -> None:
        """A loop that waits or counts is read as if it ran once, or not at all."""
        for counter in node.children_by_field_name("initializer"):
            source = script.source(counter)
            self.variables.set(source.chars.partition("=")[0].strip(), [[source.hidden()]])
        conditions = node.children_by_field_name("condition")
        for _ in range(_MAX_ROUNDS):
            outcome = self._run_all(script, conditions) if node.type == "while_statement" else None
            outcome = negated(outcome) if node.children[0].type == "until" else outcome
            if outcome is None:
                self.either([lambda: True, partial(self._round, script, node)])
            if not outcome or not self._round(script, node):
                break

    def _round(self, script: ParsedScript, loop: Node) -> bool:
        """Says whether the loop goes on."""
        try:
            self._run_all(script, loop.children_by_field_name("body"))
        except Jump as jump:
            if jump.args not in (("break",), ("continue",)):
                raise
            return jump.args == ("continue",)
        return True


def _flattened(node: Node) -> list[Node]:
    """The commands of a list, with the operators between them."""
    nodes = [node]
    while nodes[0].type == "list":
        nodes[:1] = [child for child in nodes[0].children if child.type != "comment"]
    return nodes
