"""A shell's variables. After a branch that we cannot decide, one may have several values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from uptake.configs.shell.text import ShellText

# The elements of an array. A string has one, and an unset variable none.
Elements = list[ShellText]
ARGUMENTS = "@"
MAX_ALTERNATIVES = 6


def keys_of(name: str) -> str:
    """The variable that holds the keys of an associative array, in the order of its values."""
    return f"!{name}"


@dataclass
class Variables:
    """A command is expanded once for each `choice`, which picks the same alternative of all.

    So the work grows with the number of alternatives, and not with their combinations.
    """

    alternatives: dict[str, list[Elements]] = field(default_factory=dict)
    exported: frozenset[str] = frozenset()
    choice: int = 0
    choices_met: int = 1

    def get(self, name: str) -> Elements | None:
        """None for a variable that could come from the environment."""
        values = self.alternatives.get(name)
        if values is None:
            return None
        self.choices_met = max(self.choices_met, len(values))
        return values[min(self.choice, len(values) - 1)]

    def set(self, name: str, values: Sequence[Elements]) -> None:
        distinct = list({tuple(text.chars for text in value): value for value in values}.values())
        # The first took no branch, and the last took them all.
        self.alternatives[name] = [distinct[0], *distinct[1:][1 - MAX_ALTERNATIVES :]]

    def copy(self) -> "Variables":
        return replace(self, alternatives=dict(self.alternatives))

    def inherited(self) -> "Variables":
        """What a child process sees."""
        kept = {name: self.alternatives[name] for name in self.exported & self.alternatives.keys()}
        return Variables(kept, self.exported)

    def merge(self, branches: Sequence["Variables"]) -> None:
        self.exported = self.exported.union(*(branch.exported for branch in branches))
        for name in {name for branch in branches for name in branch.alternatives}:
            held = [branch.alternatives.get(name, [[]]) for branch in branches]
            if any(values is not self.alternatives.get(name) for values in held):
                self.set(name, [value for values in held for value in values])
