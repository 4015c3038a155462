"""Commits that changed what an unchanged config learns, or cured a crash in such code."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from pydantic import JsonValue

from uptake.domain.objective import AnswerBasis


class Effect(StrEnum):
    """`SILENT`: a run learns something else, with no error. `CRASH` includes a hang."""

    SILENT = "silent"
    CRASH = "crash"


class AdvisoryKind(StrEnum):
    FIX = "fix"
    CHANGE = "change"
    REGRESSION = "regression"


class CodeArea(StrEnum):
    """Where two are mentioned equally often, the earlier is taken."""

    CORRECTION = "correction"
    KL = "kl"
    ADVANTAGE = "advantage"
    LOSS = "loss"
    REWARD = "reward"
    LOGPROB = "logprob"
    MASK = "mask"
    DEFAULT = "default"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Advisory:
    """With no `methods` it is in shared code. One that was only detected has no `summary`.

    `affected` are the releases with the fault or, for a change, with the old behaviour. Unless
    `start_is_known`, they are all that lack the fix, and the older ones may never have had it.
    `when` and `unset` are as the catalog writes them. `fixed_by` is a regression's cure.
    """

    framework: str
    repository: str
    commit: str
    date: dt.date
    kind: AdvisoryKind
    effect: Effect = Effect.SILENT
    area: CodeArea = CodeArea.OTHER
    basis: AnswerBasis = AnswerBasis.DETECTED
    summary: str | None = None
    title: str = ""
    pull_request: int | None = None
    path: str = ""
    methods: tuple[str, ...] = ()
    first_release: str | None = None
    affected: tuple[str, ...] = ()
    start_is_known: bool = True
    fixed_by: str | None = None
    trainers: tuple[str, ...] = ()
    when: tuple[dict[str, JsonValue], ...] = ()
    unset: tuple[str, ...] = ()
    only: str | None = None
    # Of an upstream's fix: whether the fork's default branch lacks it, and where it can be had.
    branch_lacks: bool = False
    upstream_release: str | None = None

    @property
    def is_issue(self) -> bool:
        """A regression that was cured is one issue with its fix, which stands for both."""
        return self.kind is not AdvisoryKind.CHANGE and not self.fixed_by

    @property
    def is_released(self) -> bool:
        return bool(self.first_release or self.upstream_release)

    def renamed(self, slugs: Mapping[str, str]) -> "Advisory":
        return replace(self, methods=tuple(slugs.get(slug, slug) for slug in self.methods))


@dataclass(frozen=True, slots=True)
class AdvisoryCoverage:
    """Commits were examined up to a day, and those of a span of days were read by a model."""

    framework: str
    examined_through: dt.date
    read_since: dt.date | None = None
    read_through: dt.date | None = None
