"""The closed sets of words that pages, API and exports share."""

import re
import unicodedata
from enum import StrEnum


class Status(StrEnum):
    """Where a method stands in a framework."""

    AVAILABLE = "available"
    UNRELEASED = "unreleased"
    REMOVED = "removed"
    PROPOSED = "proposed"
    DECLINED = "declined"
    ABSENT = "absent"
    UNKNOWN = "unknown"


IN_THE_CODE = (Status.AVAILABLE, Status.UNRELEASED)


class Tier(StrEnum):
    """How central an implementation is, most central first."""

    DEFAULT = "default"
    CORE = "core"
    EXPERIMENTAL = "experimental"
    RECIPE = "recipe"

    @property
    def rank(self) -> int:
        return _TIER_RANKS[self]


_TIER_RANKS = {tier: rank for rank, tier in enumerate(Tier)}


class Origin(StrEnum):
    """The layer that a finding rests on."""

    DISCOVERY = "discovery"
    CATALOG = "catalog"
    CORRECTION = "correction"


class Subject(StrEnum):
    """What a method is for. Only `RL` counts in the cohort figures."""

    RL = "rl"
    PREFERENCE = "preference"
    DISTILLATION = "distillation"


# The parts of training that the audit's labels name.
COMPONENTS = (
    *("advantage", "aggregation", "clipping", "credit_assignment", "entropy", "kl", "length"),
    *("moe", "multi_reward", "offpolicy", "sampling", "other"),
)


class PaperKind(StrEnum):
    """A paper's main contribution."""

    GENERAL_METHOD = "general_method"
    EMBEDDED_METHOD = "embedded_method"
    APPLICATION = "application"
    ANALYSIS = "analysis"
    SYSTEMS = "systems"
    PREFERENCE = "preference"
    DISTILLATION = "distillation"
    OTHER = "other"


class Change(StrEnum):
    LANDED = "landed"
    MOVED = "moved"
    REMOVED = "removed"
    RETURNED = "returned"


class PullState(StrEnum):
    """What git shows. Whether an unmerged pull request is open or closed, only GitHub knows."""

    UNMERGED = "unmerged"
    MERGED = "merged"  # the option that it adds has reached the default branch
    SUPERSEDED = "superseded"  # the method has since landed under other options


class Mergeability(StrEnum):
    CLEAN = "clean"
    CONFLICTS = "conflicts"
    UNKNOWN = "unknown"


class Outcome(StrEnum):
    """What became of a thread. It is `UNKNOWN` until its comments have been read."""

    MERGED = "merged"
    OPEN_ANSWERED = "open_answered"
    OPEN_UNANSWERED = "open_unanswered"
    DECLINED = "declined"
    REDIRECTED = "redirected"
    WITHDRAWN = "withdrawn"
    STALE_CLOSED = "stale_closed"
    CLOSED_OTHER = "closed_other"
    UNKNOWN = "unknown"


class ThreadKind(StrEnum):
    PROPOSAL = "proposal"
    FAILURE_REPORT = "failure_report"
    OTHER = "other"


class Syntax(StrEnum):
    """How a user writes settings down."""

    SHELL = "shell"
    YAML = "yaml"
    TOML = "toml"
    PYTHON = "python"


_NOT_IN_A_KEY = re.compile(r"[\W_]+")


def name_key(name: str) -> str:
    """One key for the spellings of a name: `Dr. GRPO`, `dr_grpo` and `DrGRPO` give `drgrpo`."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return _NOT_IN_A_KEY.sub("", folded.replace("++", "plusplus").replace("+", "plus"))
