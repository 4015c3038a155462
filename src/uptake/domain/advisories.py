"""Commits that changed what an unchanged config learns, or cured a crash in such code."""

from enum import StrEnum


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
