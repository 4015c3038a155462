"""Change events: what happened to a method in a framework, and when."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum


class ChangeKind(StrEnum):
    """In the order of a method's life, which orders the events of one day."""

    PROPOSED = "proposed"
    DECIDED = "decided"  # a proposal got its outcome
    LANDED = "landed"
    MOVED = "moved"
    REMOVED = "removed"
    RETURNED = "returned"
    RELEASED = "released"  # a release has it, and the one before does not
    DROPPED = "dropped"  # the reverse
    ADVISORY = "advisory"  # of a framework, so its `method` is empty


class Standing(StrEnum):
    CURRENT = "current"
    WITHDRAWN = "withdrawn"  # we looked again, and no longer find it
    HIDDEN = "hidden"  # the last analysis did not look


@dataclass(frozen=True, slots=True)
class ChangeEvent:
    """`number` is a pull request's or an issue's. `url` is the evidence."""

    kind: ChangeKind
    method: str
    framework: str
    repository: str
    date: dt.date
    url: str
    date_is_upper_bound: bool = False
    commit: str | None = None
    number: int | None = None
    release: str | None = None
    outcome: str | None = None

    @property
    def identity(self) -> tuple[str, ...]:
        """What makes it the same event. A method lands once, so a new date only amends that."""
        if self.kind is ChangeKind.LANDED:
            which = ""
        elif self.kind in (ChangeKind.PROPOSED, ChangeKind.DECIDED):
            which = f"{self.repository}#{self.number} {self.outcome or ''}"
        else:
            which = self.release or self.commit or ""
        return self.method, self.framework, self.kind.value, which


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """`updated_at` is when the event was last found, amended, withdrawn or reinstated."""

    id: str
    event: ChangeEvent
    updated_at: dt.datetime
    standing: Standing = Standing.CURRENT
