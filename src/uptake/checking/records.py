"""The result of checking a config: its problems, and what was and was not checked."""

from dataclasses import dataclass, field
from enum import StrEnum

from uptake.domain.problems import Problem
from uptake.domain.schema import EntryPoint


class UncheckedReason(StrEnum):
    NO_SCHEMA = "no_schema"
    NO_ENTRY_POINT = "no_entry_point"
    OPEN_PART = "open_part"
    UNDECLARED = "undeclared"
    UNKNOWN_VALUE = "unknown_value"
    HIDDEN_SETTINGS = "hidden_settings"


_SENTENCES = {
    UncheckedReason.NO_SCHEMA: "We have not read this release's keys.",
    UncheckedReason.NO_ENTRY_POINT: "We know no entry point of this release that takes these.",
    UncheckedReason.OPEN_PART: "These are passed on to {detail}, whose keys we do not list.",
    UncheckedReason.UNDECLARED: "The release does not declare these, and may still read them.",
    UncheckedReason.UNKNOWN_VALUE: "Their values are not known without running something.",
    UncheckedReason.HIDDEN_SETTINGS: "The settings that these may add were not read.",
}


@dataclass(frozen=True, slots=True)
class Unchecked:
    """`names` are keys as typed, or for hidden settings the files and variables that hide them."""

    reason: UncheckedReason
    names: tuple[str, ...]
    detail: str = ""

    @property
    def sentence(self) -> str:
        return _SENTENCES[self.reason].format(detail=self.detail or "other code")


@dataclass(frozen=True)
class ConfigCheck:
    """`entry` has the variants that the config selects. It is None if nothing was checked.

    It is a guess, by the keys, where the config names no entry point that the release has.
    """

    problems: list[Problem] = field(default_factory=list)
    entry: EntryPoint | None = None
    entry_is_guessed: bool = False
    keys_checked: int = 0
    unchecked: list[Unchecked] = field(default_factory=list)

    @property
    def summary(self) -> str:
        if not self.entry:
            return "No key was checked."
        guess = ", the entry point that fits them best" * self.entry_is_guessed
        keys = "1 key" if self.keys_checked == 1 else f"{self.keys_checked} keys"
        return f"Checked {keys} against {self.entry.name}{guess}."
