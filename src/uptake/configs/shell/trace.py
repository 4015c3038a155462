"""What the shells of one input did, and the limits on how much they may do."""

from dataclasses import dataclass, field

from uptake.configs.files import Files
from uptake.configs.records import Gap, Program
from uptake.configs.shell.text import ShellText
from uptake.domain.errors import LimitError

MAX_STEPS = 60_000
MAX_EXPANDED_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class ProgramStart:
    """One start of a program. It has no `programs` if a script that we did not open starts it."""

    programs: list[Program]
    arguments: list[ShellText]
    is_conditional: bool
    directory: str


@dataclass
class Trace:
    files: Files
    # Takes every branch, for a script that would otherwise start nothing.
    decides: bool = True
    runs: list[ProgramStart] = field(default_factory=list)
    # Settings that stand where bash expects a command.
    strays: list[list[ShellText]] = field(default_factory=list)
    assigned: dict[str, list[ShellText]] = field(default_factory=dict)
    exported: set[str] = field(default_factory=set)
    sources: list[str] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    undecided_branches: int = 0
    _steps: int = 0
    _characters: int = 0

    def count_steps(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise LimitError(f"it takes more than {MAX_STEPS:,} steps")

    def count_characters(self, characters: int) -> None:
        self._characters += characters
        if self._characters > MAX_EXPANDED_CHARACTERS:
            raise LimitError(f"its variables grow past {MAX_EXPANDED_CHARACTERS:,} characters")
