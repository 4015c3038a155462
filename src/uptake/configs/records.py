"""What reading a user's config gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from uptake.domain.vocabulary import Syntax

MAX_KEY_CHARACTERS = 500
# Gives the text of the file at a path, or None if there is none.
FileOpener = Callable[[str], str | None]


class Notation(StrEnum):
    FLAG = "flag"  # --eps-clip 0.2
    OVERRIDE = "override"  # actor.eps_clip=0.2
    FIELD = "field"  # A key of a YAML or TOML file.
    ARGUMENT = "argument"  # GRPOConfig(epsilon=0.2), or args.epsilon = 0.2


@dataclass(frozen=True, slots=True)
class GivenSetting:
    """A flag keeps its dashes, and nested keys are joined by dots.

    `value` has no quotes. It is empty for a bare flag, `0.2 0.28` for a flag with two values,
    and `[a,b]` for a list. Where it is not known, it keeps what could not be worked out.
    """

    key: str
    value: str
    line: int
    file: str = ""
    notation: Notation = Notation.FIELD
    prefix: str = ""  # Hydra's `+`, `++` or `~`
    owner: str = ""  # The Python class that takes the argument.
    is_known: bool = True
    is_conditional: bool = False
    is_one_of_several: bool = False  # Conditional in its value alone: the key is always set.
    is_text: bool = False  # Quoted in its file, so `"1"` is no number.
    is_in_list: bool = False  # A key of a table in a list, or in an override's value.
    is_assigned: bool = False  # Set on a Python object after it was made.

    @property
    def text(self) -> str:
        if self.notation is Notation.FLAG:
            return f"{self.key} {self.value}".rstrip()
        return f"{self.prefix}{self.key}={self.value}"


class ProgramKind(StrEnum):
    MODULE = "module"  # verl.trainer.main_ppo
    SCRIPT = "script"  # examples/run_grpo.py
    COMMAND = "command"  # swift rlhf
    TRAINER = "trainer"  # GRPOTrainer
    CONFIG_CLASS = "config_class"  # GRPOConfig
    FUNCTION = "function"  # Imported or called.


@dataclass(frozen=True, slots=True)
class Program:
    """`module` is where a Python name was imported from, if it was."""

    kind: ProgramKind
    name: str
    line: int
    file: str = ""
    module: str = ""


class IncludeKind(StrEnum):
    SCRIPT = "script"  # source common.sh, bash run.sh
    PARENT = "parent"  # defaults: base.yaml, or an item of Hydra's defaults list
    CONFIG = "config"  # --config run.yaml, @ rl.toml
    CONFIG_NAME = "config_name"  # Hydra's --config-name, which may name the framework's own


@dataclass(frozen=True, slots=True)
class Include:
    """`name` is as written. `path` is the file that was opened, or None if none was."""

    kind: IncludeKind
    name: str
    line: int
    file: str = ""
    path: str | None = None


class GapKind(StrEnum):
    NOT_OPENED = "not_opened"
    NOT_FOUND = "not_found"
    MORE_ARGUMENTS = "more_arguments"
    CALLER_ARGUMENTS = "caller_arguments"
    COMMAND_LINE = "command_line"
    NEVER_PASSED = "never_passed"
    SYNTAX = "syntax"
    NOT_PARSED = "not_parsed"
    MISSING_SPACE = "missing_space"
    STRAY_WORD = "stray_word"
    OTHER_RUN = "other_run"
    LINE_ENDS = "line_ends"
    OWN_TRAINER = "own_trainer"


_HIDING_NOTHING = {GapKind.CALLER_ARGUMENTS, GapKind.NEVER_PASSED, GapKind.OTHER_RUN}
_HIDING_NOTHING |= {GapKind.MISSING_SPACE, GapKind.STRAY_WORD, GapKind.LINE_ENDS}
_REASONS = {
    GapKind.NOT_OPENED: "That file was not read. On the command line, --follow reads it.",
    GapKind.NOT_FOUND: "That file was not found, so it was not read.",
    GapKind.MORE_ARGUMENTS: "It may add settings that the script does not show.",
    GapKind.CALLER_ARGUMENTS: "It may add settings that the script does not show.",
    GapKind.COMMAND_LINE: "The script takes its settings from its command line. We read the "
    "command in its docstring, if it has one. To be sure, give us the command that you run.",
    GapKind.NEVER_PASSED: "The shell never passes this to the program.",
    GapKind.SYNTAX: "This is not valid here, so what follows may be misread.",
    GapKind.NOT_PARSED: "We could not parse this, so what follows may be misread.",
    GapKind.MISSING_SPACE: "YAML reads this as text. A key needs a space after its colon.",
    GapKind.STRAY_WORD: "The program gets this as an argument of its own, and it is no setting. "
    "Look for a space outside quotes, or a long dash.",
    GapKind.OTHER_RUN: "This is another run, with settings of its own.",
    GapKind.LINE_ENDS: "We read it as if it had Unix line ends. With these, a backslash continues "
    "no line in bash, so convert the file before you run it.",
    GapKind.OWN_TRAINER: "Your class has its own code for the loss or the advantages.",
}


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that could not be read, or that does not do what it seems to."""

    kind: GapKind
    text: str
    line: int
    file: str = ""

    @property
    def reason(self) -> str:
        return _REASONS[self.kind]

    @property
    def may_hide_settings(self) -> bool:
        """False for `"$@"`: a script is read as if it were run with no arguments."""
        return self.kind not in _HIDING_NOTHING


@dataclass
class Reading:
    """A user's config, as the training program would get it.

    `settings` are in effective order: of two with one key the later wins, unless it is
    conditional, when either may. `programs` start with the one that takes them.
    """

    syntax: Syntax
    file: str = ""
    settings: list[GivenSetting] = field(default_factory=list)
    programs: list[Program] = field(default_factory=list)
    includes: list[Include] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    # Literal keyword arguments of other Python calls, keyed `function_name.argument`.
    call_arguments: list[GivenSetting] = field(default_factory=list)
    # Written in the script, but lost on the way: after a missing backslash, in an unused array.
    never_passed: list[GivenSetting] = field(default_factory=list)
    # The script's other programs that take settings: a server, a second stage.
    other_runs: list["Reading"] = field(default_factory=list)
    # Saved by a run (W&B), so it also holds defaults and derived values that nobody typed.
    is_saved: bool = False
    # The keys that other keys refer to, as in `${model_name}`.
    referenced: set[str] = field(default_factory=set)
    # Where a script has moved to when it starts the program.
    directory: str = "."

    def effective(self) -> dict[str, GivenSetting]:
        """The last setting of each key, without those that Hydra's `~` deletes."""
        last: dict[str, GivenSetting] = {}
        for setting in self.settings:
            last.pop(setting.key, None)
            if setting.prefix != "~":
                last[setting.key] = setting
        return last
