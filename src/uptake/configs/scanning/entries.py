"""What scanning a config gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

# The key of the module that a script runs with `python -m`.
MODULE_KEY = "entrypoint"


class ScannedSetting(NamedTuple):
    """A flag keeps its dashes, and nested keys are joined by dots."""

    key: str
    value: str
    line: int


@dataclass
class ParsedConfig:
    entries: list[ScannedSetting] = field(default_factory=list)
