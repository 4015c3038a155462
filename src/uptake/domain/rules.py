"""What a framework asks of those who contribute to it."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum


class DocumentKind(StrEnum):
    """Most binding first."""

    GUIDE = "guide"
    PULL_REQUEST_TEMPLATE = "pull_request_template"
    README = "readme"  # its section on contributing
    AGENT_RULES = "agent_rules"
    METHOD_GUIDE = "method_guide"  # how to add an algorithm or a loss
    ISSUE_TEMPLATE = "issue_template"
    STALE_BOT = "stale_bot"


@dataclass(frozen=True, slots=True)
class RuleFile:
    """A file that may hold rules. `text` is None where its content cannot be had."""

    path: str
    kind: DocumentKind
    text: str | None


@dataclass(frozen=True, slots=True)
class RuleFiles:
    commit: str
    files: tuple[RuleFile, ...]


@dataclass(frozen=True, slots=True)
class Document:
    """`line` is where the part on contributing starts, if it is only a part."""

    kind: DocumentKind
    path: str
    line: int | None = None
    was_read: bool = True


class Topic(StrEnum):
    ISSUE_FIRST = "issue_first"
    TESTS = "tests"  # new tests, not only passing the old ones
    RESULTS = "results"  # training curves, benchmarks or other measurements
    DOCS = "docs"
    SIGN_OFF = "sign_off"
    CLA = "cla"
    AI_POLICY = "ai_policy"  # limits on generated code, or a duty to declare it


class Strength(StrEnum):
    """Strongest first."""

    REQUIRED = "required"  # "must", "we require"
    ASKED = "asked"  # an instruction, or an item of a checklist
    SUGGESTED = "suggested"  # "we recommend", "if possible"


@dataclass(frozen=True, slots=True)
class Demand:
    """`quote` is the sentence that says so. What `agent_rules` say binds coding agents only."""

    topic: Topic
    strength: Strength
    document: DocumentKind
    path: str
    line: int
    quote: str


@dataclass(frozen=True, slots=True)
class PlacementRule:
    """A sentence or heading that says where a new method goes."""

    path: str
    line: int
    quote: str


@dataclass(frozen=True, slots=True)
class Precedent:
    """A file or folder that holds methods which landed within a year of the latest commit."""

    repository: str
    path: str
    methods: tuple[str, ...]


class Threads(StrEnum):
    ISSUES = "issues"
    PULL_REQUESTS = "pull_requests"
    UNKNOWN = "unknown"  # a bot runs, but its periods are set where we cannot read them


@dataclass(frozen=True, slots=True)
class StalePeriod:
    """Idle threads are marked after `days_to_stale`, and closed `days_to_close` later.

    `days_to_close` is None where they are never closed, and both are None for `UNKNOWN`.
    With `only_labels`, the bot leaves other threads alone.
    """

    applies_to: Threads
    path: str
    line: int
    days_to_stale: int | None = None
    days_to_close: int | None = None
    exempt_labels: tuple[str, ...] = ()
    only_labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ContributionRules:
    """Paths and lines are those of the framework's main repository at `commit`.

    `demands` are by topic, and within a topic the one to show comes first.
    """

    framework: str
    commit: str
    as_of: dt.date
    documents: tuple[Document, ...]
    demands: tuple[Demand, ...]
    places: tuple[PlacementRule, ...]
    precedents: tuple[Precedent, ...]
    stale_periods: tuple[StalePeriod, ...]
