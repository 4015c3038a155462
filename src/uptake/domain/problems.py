"""What is wrong with a config, or will be after an upgrade."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class ProblemCode(StrEnum):
    UNKNOWN_KEY = "unknown_key"
    INVALID_VALUE = "invalid_value"
    RENAMED = "renamed"
    REMOVED = "removed"
    MISSING = "missing"
    CONFLICT = "conflict"
    NEEDS = "needs"
    IGNORED = "ignored"
    KNOWN_ISSUE = "known_issue"
    DEFAULT_CHANGED = "default_changed"


class Severity(StrEnum):
    """Worst first. An error is only what would make the framework refuse the run."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    def is_at_least(self, other: "Severity") -> bool:
        return _RANKS[self] <= _RANKS[other]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}
_CODE_RANKS = {code: rank for rank, code in enumerate(ProblemCode)}


@dataclass(frozen=True, slots=True)
class SourceLine:
    """A place in the framework's code. `release` is empty for the one that is being checked."""

    path: str
    line: int | None = None
    release: str = ""


@dataclass(frozen=True, slots=True)
class Problem:
    """`key` is as typed, less any `+`. `use` is what to type instead, where that is known.

    `file` and `line` are in the user's config; `line` is None for a key that it does not set.
    """

    code: ProblemCode
    severity: Severity
    key: str
    message: str
    line: int | None = None
    file: str = ""
    use: str | None = None
    evidence: tuple[SourceLine, ...] = ()


def worst_first(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(
        dict.fromkeys(problems),
        key=lambda problem: (
            _RANKS[problem.severity],
            _CODE_RANKS[problem.code],
            problem.file,
            problem.line or 0,
        ),
    )
