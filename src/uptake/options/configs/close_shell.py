"""A user's launch script: its settings, what it runs, and what a reader cannot know of it."""

import re
from collections.abc import Iterator

from uptake.domain.errors import InputError
from uptake.options.configs.entries import MODULE_KEY, Entry, Gap, Reading
from uptake.options.configs.shell import SEPARATORS, STATEMENT_STARTS, Script

MAX_WORDS = 100_000
_ANOTHER_ARGUMENT = re.compile(r"(?:^|\s)--[a-z]|\s\+{0,2}\w++\.[\w.]++=")
_ASSIGNED = re.compile(r"(\w+)(\+?)=")
_USED = re.compile(r"\$\{?(\w+)")
_ONLY_A_VARIABLE = re.compile(r'"?\$\{?(\w+|[@*])(?:\[[@*]\]|:\d+)?\}?"?')
_REDIRECTION = re.compile(r"(?:^|\s)\d?[<>].*", re.DOTALL)
_NESTING = {"if": 1, "case": 1, "fi": -1, "esac": -1}
# What follows these is no setting of the training run.
_BYSTANDERS = {"echo", "printf", "pip", "pip3", "wget", "curl", "git", "[", "[["}


def read_shell(text: str) -> Reading:
    script = _WatchedScript()
    script.read(text, 1, is_argument_list=False)
    return script.finish()


class _WatchedScript(Script):
    """Looks at each token before and after the plain reader does."""

    def __init__(self) -> None:
        super().__init__()
        self._reading = Reading()
        self._branches = self._words = 0
        self._set_in_a_branch: set[str] = set()
        self._used: set[str] = set()
        self._conditional: set[int] = set()
        self._arrays: dict[int, str] = {}

    def finish(self) -> Reading:
        reading, unused = self._reading, dict[str, int]()
        passes_arrays = not self._used.isdisjoint(self._arrays.values())
        for index, entry in enumerate(self.entries):
            array = self._arrays.get(index)
            if array and passes_arrays and array not in self._used:
                unused.setdefault(array, entry.line)
            elif entry.key == MODULE_KEY:
                reading.programs.append(entry)
            else:
                if entry.key.startswith("--"):
                    entry = entry._replace(value=_REDIRECTION.sub("", entry.value))
                reading.entries.append(entry)
                if index in self._conditional:
                    reading.conditional.add(entry)
        reason = "This array is never used, so its settings are left out."
        reading.gaps += [Gap(line, name, reason) for name, line in unused.items()]
        return reading

    def _tokens(self, text: str, line: int) -> Iterator[str]:
        command = array = previous = ""
        position = 0
        for token in super()._tokens(text, line):
            start = text.find(token, position)
            if text[position:start].strip():
                self._gap(line, text[position : start + 40], "A quote is never closed.")
            position = start + len(token)
            self._words += token[0] not in "#\n\\"
            if self._words > MAX_WORDS:
                raise InputError(f"it has over {MAX_WORDS:,} words outside its comments")
            if token in SEPARATORS or token in "()":
                if token in "()":
                    assigned = token == "(" and _ASSIGNED.fullmatch(previous)
                    array = assigned[1] if assigned else ""
                command = "(" if array else ""
                yield token
            elif token.startswith(("#", "\\\n")) or token in STATEMENT_STARTS:
                yield token
            elif command not in _BYSTANDERS:
                yield from self._word(token, line, command, array)
                command = command or ("" if _ASSIGNED.match(token) else token)
            else:
                yield "\\\n" * token.count("\n") or "#"
            line += token.count("\n")
            previous = token

    def _word(self, token: str, line: int, command: str, array: str) -> Iterator[str]:
        used = set(_USED.findall(token))
        self._used |= used
        is_conditional = self._branches > 0 or not used.isdisjoint(self._set_in_a_branch)
        assigned = None if command else _ASSIGNED.match(token)
        if not command:
            self._branches = max(self._branches + _NESTING.get(token, 0), 0)
        if assigned and is_conditional and not assigned[2]:
            self._set_in_a_branch.add(assigned[1])
        elif assigned:
            self._set_in_a_branch.discard(assigned[1])
        elif command in ("source", "."):
            self._gap(line, f"{command} {token}", "That file was not read.")
        elif (whole := _ONLY_A_VARIABLE.fullmatch(token)) and whole[1] not in self._variables:
            if "@" in token or not self._may_be_a_value(line):
                self._gap(line, token, "It may add settings that the script does not show.")
        elif "=" not in token and (word := self._expand(token)).endswith(".py"):
            self._reading.programs.append(Entry(MODULE_KEY, word, line))
        before, last = len(self.entries), self.entries[-1:]
        yield token
        gave_a_value = last != self.entries[before - 1 : before]
        for index in range(before - gave_a_value, len(self.entries)):
            if is_conditional:
                self._conditional.add(index)
            if array:
                self._arrays[index] = array

    def _holds_arguments(self, word: str) -> bool:
        """`a.b=$(cat file)` and `a.b="[1, 2]"` are one setting each."""
        return super()._holds_arguments(word) and bool(_ANOTHER_ARGUMENT.search(word))

    def _may_be_a_value(self, line: int) -> bool:
        return any(each.key.startswith("--") and each.line == line for each in self.entries[-1:])

    def _gap(self, line: int, text: str, reason: str) -> None:
        self._reading.gaps.append(Gap(line, text.strip(), reason))
