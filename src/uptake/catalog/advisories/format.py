"""The entries that a file of advisories may have. docs/maintainer/advisories.md explains each."""

import datetime as dt
from collections import Counter
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    model_validator,
)

from uptake.catalog.profiles.conditions import Condition
from uptake.domain.advisories import AdvisoryKind, CodeArea, Effect

# Commits are told apart by this much of their id.
SHORT_SHA = 9
CommitId = Annotated[str, Field(pattern=rf"^[0-9a-f]{{{SHORT_SHA},64}}$")]
Names = Annotated[
    tuple[Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,200}$")], ...],
    BeforeValidator(lambda written: [written] if isinstance(written, str) else written),
]
Sentence = Annotated[str, Field(min_length=1, max_length=400, pattern=r"^[^\x00-\x1f]*$")]


def _parsable(written: JsonValue) -> JsonValue:
    Condition.parse(written)
    return written


Alternatives = Annotated[
    tuple[dict[str, Annotated[JsonValue, AfterValidator(_parsable)]], ...],
    BeforeValidator(lambda written: [written] if isinstance(written, dict) else written),
]


class _AdvisoryModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class AdvisoryEntry(_AdvisoryModel):
    """With no `methods` it is in code that all share. One of `when` must hold for a run."""

    commit: CommitId
    summary: Sentence
    effect: Effect
    kind: AdvisoryKind
    area: CodeArea
    methods: Names = ()
    trainers: Names = ()
    introduced: CommitId | None = None
    since: str | None = None
    not_before: str | None = None
    when: Alternatives = ()
    unset: Names = ()
    only: Sentence | None = None


class AdvisoryFile(_AdvisoryModel):
    """The candidates from the day `since` to the commit `through` were read."""

    framework: str
    since: dt.date | None = None
    through: CommitId | None = None
    harmless: tuple[CommitId, ...] = ()
    advisories: tuple[AdvisoryEntry, ...] = ()

    @model_validator(mode="after")
    def _says_each_once(self) -> Self:
        if (self.since is None) != (self.through is None):
            raise ValueError("since and through go together")
        commits = (*set(self.harmless), *(entry.commit for entry in self.advisories))
        for commit, count in Counter(commit[:SHORT_SHA] for commit in commits).items():
            if count > 1:
                raise ValueError(f"{commit} is listed twice")
        return self


class OperatorAdvisory(AdvisoryEntry):
    framework: str


class HarmlessCommit(_AdvisoryModel):
    framework: str
    commit: CommitId
