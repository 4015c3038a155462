"""What every config parser returns."""

from dataclasses import dataclass, field
from typing import NamedTuple

MAX_DEPTH = 32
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
