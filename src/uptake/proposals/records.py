"""A proposal: an issue or pull request that asks for or adds a method, and what became of it."""

import datetime as dt
from typing import Literal

from pydantic import Field

from uptake.domain.records import Record, counted
from uptake.domain.vocabulary import Mergeability, Outcome, PullState

ProposalState = Literal["open", "closed", "unknown"]

OUTCOME_WORDS = {
    Outcome.MERGED: "merged",
    Outcome.OPEN_ANSWERED: "open and answered",
    Outcome.OPEN_UNANSWERED: "open with no answer",
    Outcome.DECLINED: "declined",
    Outcome.REDIRECTED: "redirected",
    Outcome.WITHDRAWN: "withdrawn",
    Outcome.STALE_CLOSED: "closed as stale",
    Outcome.CLOSED_OTHER: "closed otherwise",
    Outcome.UNKNOWN: "outcome unknown",
}
_UNREAD: dict[ProposalState, str] = {
    "open": "open, and we have not judged its comments",
    "closed": "closed, and we have not judged why",
    "unknown": "unmerged code, which may be open or closed",
}


class UnmergedCode(Record):
    """What git shows of a pull request that the default branch did not merge under its number."""

    state: PullState = Field(description="`merged` if its option has since reached the branch.")
    head: str
    option: str
    path: str
    url: str
    started: dt.date
    updated: dt.date
    idle_days: int | None = Field(description="From its last commit to the date of our copy.")
    commits: int
    files: int
    additions: int | None
    deletions: int | None
    mergeability: Mergeability
    conflicting_paths: list[str]
    tried_against: str | None
    tried_as_of: dt.date | None
    fetch: str = Field(description="The command that fetches it.")
    note: str = Field(description="Its size, its age and whether it merges, in words.")

    @property
    def idle_months(self) -> int | None:
        """None until it has been idle for so long that it is likelier closed than open."""
        months = (self.idle_days or 0) // 30
        return months if months >= 3 else None


class Proposal(Record):
    repository: str
    number: int
    url: str
    is_pull: bool
    title: str = Field(description="Where only git knows it, the subject of one of its commits.")
    opened: dt.date = Field(description="Where only git knows it, the day of its first commit.")
    state: ProposalState = Field(description="`unknown` until GitHub has said.")
    outcome: Outcome
    note: str = Field(description="The outcome in words.")
    asks: bool = Field(description="Whether its own text proposes the method. Else only code does.")
    maintainer_answered: bool | None
    days_unanswered: int | None = Field(description="Up to the last complete sync of threads.")
    decided: dt.date | None
    deciding_url: str | None = Field(description="The comment behind the outcome.")
    code: UnmergedCode | None

    @property
    def predicate(self) -> str:
        """What follows its number in a sentence."""
        return f"{'was' if self.state == 'closed' else 'is'} {self.note}"

    @property
    def decision(self) -> str:
        """What happened on the day that it was `decided`."""
        if self.state == "open":
            return "answered"
        return "closed" if self.outcome in (Outcome.CLOSED_OTHER, Outcome.UNKNOWN) else self.note

    def label(self, framework: str) -> str:
        """A recipe repository numbers its threads apart from the framework's own."""
        prefix = "" if self.repository == framework else self.repository.partition("/")[2]
        return f"{prefix}#{self.number}"


def outcome_in_words(
    outcome: Outcome, state: ProposalState, by_maintainer: bool, days: int | None
) -> str:
    if outcome == Outcome.UNKNOWN:
        return _UNREAD[state]
    if outcome == Outcome.OPEN_ANSWERED:
        return f"open, and answered{'' if by_maintainer else ', but not'} by a known maintainer"
    if outcome == Outcome.OPEN_UNANSWERED and days is not None:
        return f"open with no answer for {counted(days, 'day')}"
    return {
        Outcome.REDIRECTED: "redirected to another repository",
        Outcome.WITHDRAWN: "withdrawn by its opener",
        Outcome.CLOSED_OTHER: "closed, with no refusal that we could find",
    }.get(outcome, OUTCOME_WORDS[outcome])
