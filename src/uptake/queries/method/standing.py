"""Where a method stands in the public record, and what the silence of threads does not prove."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from uptake.domain.vocabulary import Status
from uptake.queries.base import Record
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.implementation.support import Support
from uptake.queries.method.summary import MethodSummary
from uptake.queries.plain_text import counted
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.listing import ThreadLink, mentioning
from uptake.queries.thread.proposals import leading

MAX_THREADS = 5
MAX_NAMES = 3
_MOST_TELLING = (Status.UNKNOWN, Status.PROPOSED, Status.DECLINED, Status.ABSENT)
ThreadAttention = Literal["proposed", "mentioned", "none", "not_synced"]


class Discussion(Record):
    """The threads of a framework that lacks the method. Only titles and opening posts are read."""

    framework: str
    title: str
    attention: ThreadAttention = Field(description="`none` only where all threads were read.")
    as_of: dt.date | None = Field(description="When they were last read to the end.")
    mentions: int = Field(description="Threads that name it and do not propose it.")
    latest: list[ThreadLink]


def discussions(
    snapshot: Snapshot, method: MethodSummary, supports: Sequence[Support]
) -> list[Discussion]:
    """Here and below, `supports` are those of default branches."""
    found = []
    for support in (support for support in supports if support.status not in IN_THE_CODE):
        proposed = {proposal.url for proposal in support.proposals}
        named = mentioning(snapshot, method.slug, support.framework)
        named = [thread for thread in named if thread.url not in proposed]
        read = support.threads_as_of
        attention: ThreadAttention = "not_synced"
        if proposed or named:
            attention = "proposed" if proposed else "mentioned"
        elif read and read >= (method.published or read):
            attention = "none"
        found.append(
            Discussion(
                framework=support.framework,
                title=support.title,
                attention=attention,
                as_of=read,
                mentions=len(named),
                latest=named[:MAX_THREADS],
            )
        )
    return found


def standing(method: MethodSummary, supports: Sequence[Support], talk: Sequence[Discussion]) -> str:
    """One sentence: where it first landed, and where it is stuck."""
    clauses = [_landing(method, supports), _proposed(supports)]
    if not any(clauses) or (len(supports) == 1 and not clauses[1]):
        clauses += _quiet(talk)
    sentence = "; ".join(filter(None, clauses)) or "no framework is tracked"
    return f"{sentence[0].upper()}{sentence[1:]}."


def _landing(method: MethodSummary, supports: Sequence[Support]) -> str:
    landed = [support for support in supports if support.history]
    if not landed:
        return ""
    support = min(landed, key=lambda support: support.history[0].date)
    event = support.history[0]
    opening = f"it {'first ' if len(landed) > 1 else ''}landed in {support.title}"
    if event.date_is_upper_bound:
        opening += f" on or before {event.date}"
    else:
        opening += f" on {event.date}"
        if days := (event.date - (method.published or event.date)).days:
            side = "after" if days > 0 else "before"
            opening += f", {counted(abs(days), 'day')} {side} it was published"
    removed = [support.title for support in landed if support.status == Status.REMOVED]
    where = f" from {_some(removed)}" if len(landed) > 1 else ""
    return opening + (f", and has since been removed{where}" if removed else "")


def _proposed(supports: Sequence[Support]) -> str:
    asked = [(support, *leading(support.proposals)) for support in supports if support.proposals]
    asked = [entry for entry in asked if not entry[0].history]
    if not asked:
        return ""
    # A state that GitHub gave says more than a head from git.
    asked.sort(key=lambda entry: (_MOST_TELLING.index(entry[1]), entry[2].state == "unknown"))
    (support, _, proposal), *rest = asked
    clause = f"in {support.title}, {proposal.label(support.framework)} {proposal.predicate}"
    others = _some([entry[0].title for entry in rest])
    return clause + (f"; it was also proposed to {others}" if rest else "")


def _quiet(talk: Sequence[Discussion]) -> list[str]:
    clauses = []
    if naming := [discussion.title for discussion in talk if discussion.mentions]:
        count = counted(sum(discussion.mentions for discussion in talk), "thread")
        clauses.append(f"it is only named, in {count} of {_some(naming)}")
    if silent := [discussion.title for discussion in talk if discussion.attention == "none"]:
        clauses.append(f"no thread's title or opening post mentions it in {_some(silent)}")
    if unread := [
        discussion.title
        for discussion in talk
        if discussion.attention == "not_synced" or not discussion.as_of
    ]:
        clauses.append(f"the threads of {_some(unread)} are not synced yet")
    return clauses


def _some(titles: Sequence[str]) -> str:
    if len(titles) > MAX_NAMES:
        return f"{len(titles)} frameworks"
    return " and ".join(filter(None, [", ".join(titles[:-1]), *titles[-1:]]))
