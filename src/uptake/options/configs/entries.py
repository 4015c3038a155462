"""What every config parser returns."""

from dataclasses import dataclass, field
from typing import NamedTuple

MAX_KEY_CHARACTERS = 500
# The key of the module that a script runs with `python -m`.
MODULE_KEY = "entrypoint"


class Entry(NamedTuple):
    """A flag keeps its dashes, and nested keys are joined by dots. `line` is 0 if not known."""

    key: str
    value: str
    line: int


@dataclass
class ParsedConfig:
    entries: list[Entry] = field(default_factory=list)


class Gap(NamedTuple):
    """Something that could not be read, and why."""

    line: int
    text: str
    reason: str


@dataclass
class Reading:
    """A user's own config, read closely.

    `programs` are the entry points, trainers, config classes and functions that it names.
    `unknown` entries have a value that was not worked out, and `conditional` ones may not apply.
    """

    entries: list[Entry] = field(default_factory=list)
    programs: list[Entry] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    unknown: set[Entry] = field(default_factory=set)
    conditional: set[Entry] = field(default_factory=set)
