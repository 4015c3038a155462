"""A proposal: an issue or pull request that asks for or adds a method, and what became of it."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from uptake.domain.frameworks import permalink, thread_url
from uptake.domain.vocabulary import Mergeability, Outcome, PullState, Status
from uptake.queries.base import Record
from uptake.queries.plain_text import counted

State = Literal["open", "closed", "unknown"]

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
_UNREAD: dict[State, str] = {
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

    @classmethod
    def of(cls, row: Any, as_of: dt.date | None) -> "UnmergedCode":
        idle = max((as_of - row.updated).days, 0) if as_of else None
        lines = "" if row.additions is None else f", +{row.additions:,} −{row.deletions or 0:,}"
        age = f", {counted(idle, 'day')} before our copy" if idle else ""
        return cls(
            **row._mapping,
            url=permalink(row.repository, row.head, row.path, row.line),
            idle_days=idle,
            fetch=f"git fetch https://github.com/{row.repository} pull/{row.number}/head",
            note=f"{counted(row.files, 'file')}{lines}. Last commit on {row.updated}{age}. "
            + _merging(row),
        )


class Proposal(Record):
    repository: str
    number: int
    url: str
    is_pull: bool
    title: str = Field(description="Where only git knows it, the subject of one of its commits.")
    opened: dt.date = Field(description="Where only git knows it, the day of its first commit.")
    state: State = Field(description="`unknown` until GitHub has said.")
    outcome: Outcome
    note: str = Field(description="The outcome in words.")
    asks: bool = Field(description="Whether its own text proposes the method. Else only code does.")
    maintainer_answered: bool | None
    days_unanswered: int | None = Field(description="Up to the last complete sync of threads.")
    decided: dt.date | None
    deciding_url: str | None = Field(description="The comment behind the outcome.")
    code: UnmergedCode | None

    @classmethod
    def of(cls, thread: Any, *, asks: bool, code: UnmergedCode | None = None) -> "Proposal":
        """From a thread's finding, with the `succeeded_at` of its repository's sync."""
        outcome, days = Outcome(thread.outcome), None
        if outcome == Outcome.OPEN_UNANSWERED and thread.succeeded_at:
            days = max((thread.succeeded_at - thread.created_at).days, 0)
        is_open = outcome in (Outcome.OPEN_ANSWERED, Outcome.OPEN_UNANSWERED) or (
            outcome == Outcome.UNKNOWN and not thread.closed_at
        )
        state: State = "open" if is_open else "closed"
        decided = thread.decided_at or (None if is_open else thread.closed_at)
        return cls(
            repository=thread.repository,
            number=thread.number,
            url=thread_url(thread.repository, thread.number),
            is_pull=thread.is_pull,
            title=thread.title,
            opened=thread.created_at.date(),
            state=state,
            outcome=outcome,
            note=_in_words(outcome, state, thread.maintainer_answered, days),
            asks=asks,
            maintainer_answered=None if outcome == Outcome.UNKNOWN else thread.maintainer_answered,
            days_unanswered=days,
            decided=decided and decided.date(),
            deciding_url=thread.deciding_url,
            code=None if outcome == Outcome.MERGED else code,
        )

    @classmethod
    def of_head(cls, head: Any, code: UnmergedCode) -> "Proposal":
        """A head whose thread was not judged. GitHub may still have listed it."""
        state: State = "unknown" if head.is_open is None else "open" if head.is_open else "closed"
        outcome = Outcome.MERGED if head.merged_at else Outcome.UNKNOWN
        note = _in_words(outcome, state, False, None)
        if state == "unknown" and code.state == PullState.MERGED:
            note = "code whose state GitHub has not given"
        return cls(
            repository=head.repository,
            number=head.number,
            url=thread_url(head.repository, head.number),
            is_pull=True,
            title=head.listed_title or head.title,
            opened=head.created_at.date() if head.created_at else head.started,
            state=state,
            outcome=outcome,
            note=note,
            asks=False,
            maintainer_answered=None,
            days_unanswered=None,
            decided=head.closed_at.date() if state == "closed" and head.closed_at else None,
            deciding_url=None,
            code=None if head.merged_at else code,
        )

    @property
    def predicate(self) -> str:
        """What follows its number in a sentence."""
        return f"{'was' if self.state == 'closed' else 'is'} {self.note}"

    def label(self, framework: str) -> str:
        """A recipe repository numbers its threads apart from the framework's own."""
        prefix = "" if self.repository == framework else self.repository.partition("/")[2]
        return f"{prefix}#{self.number}"


def leading(proposals: Sequence[Proposal]) -> tuple[Status, Proposal]:
    """The status that proposals give a method with no code, and the one that gives it."""
    newest = sorted(proposals, key=_last_word, reverse=True)
    # Our copy predates the merge, or the matcher missed the code. Neither is a "no".
    if merged := [each for each in newest if each.outcome == Outcome.MERGED]:
        return Status.UNKNOWN, merged[-1]
    if still_open := [each for each in newest if each.state == "open"]:
        return Status.PROPOSED, still_open[0]
    for each in newest:
        if each.outcome == Outcome.DECLINED and each.asks:
            return Status.DECLINED, each
        if each.state == "unknown":
            return Status.PROPOSED, each
    return Status.ABSENT, newest[0]


def _last_word(proposal: Proposal) -> tuple[dt.date, int]:
    last_commit = proposal.code.updated if proposal.code else None
    return proposal.decided or last_commit or proposal.opened, proposal.number


def _in_words(outcome: Outcome, state: State, by_maintainer: bool, days: int | None) -> str:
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


def _merging(row: Any) -> str:
    if row.state == PullState.MERGED:
        return "Its option has since reached the default branch."
    if row.state == PullState.SUPERSEDED:
        return "The method has since landed under other options."
    if row.mergeability == Mergeability.CLEAN:
        return f"It merges cleanly as of {row.tried_as_of}."
    if row.mergeability == Mergeability.CONFLICTS:
        return f"It has conflicts in {counted(row.conflicts, 'file')} as of {row.tried_as_of}."
    return "We do not know whether it still merges."
