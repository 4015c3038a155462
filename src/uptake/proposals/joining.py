"""One proposal from what GitHub says of a thread and what git shows of its head."""

import datetime as dt
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from uptake.domain.frameworks import own_address, permalink, repository_url, thread_url
from uptake.domain.pulls import JudgedPull
from uptake.domain.records import counted
from uptake.domain.threads import Thread, ThreadFinding
from uptake.domain.vocabulary import Mergeability, Outcome, PullState, ThreadKind
from uptake.proposals.records import Proposal, ProposalState, UnmergedCode, outcome_in_words


@dataclass(frozen=True, slots=True)
class MethodProposal:
    """`method` is None where a thread proposes one that we do not know."""

    method: str | None
    framework: str
    proposal: Proposal


def join_proposals(
    judged: Iterable[ThreadFinding],
    pulls: Iterable[JudgedPull],
    listed: Iterable[Thread],
    threads_synced: Mapping[str, dt.datetime],
    pulls_as_of: Mapping[str, dt.date],
) -> list[MethodProposal]:
    """The newest first. `listed` are the threads of `pulls`; the dates are by repository."""
    threads = {(thread.repository, thread.number): thread for thread in judged}
    listings = {(thread.repository, thread.number): thread for thread in listed}
    joined = {
        (method, place): MethodProposal(
            method, thread.framework, _of_thread(thread, threads_synced, asks=True)
        )
        for place, thread in threads.items()
        if thread.kind is ThreadKind.PROPOSAL
        for method in thread.methods or [None]
    }
    for pull in pulls:
        place = pull.repository, pull.number
        code = _unmerged_code(pull, pulls_as_of.get(pull.repository))
        if place in threads:
            asks = (pull.method, place) in joined
            proposal = _of_thread(threads[place], threads_synced, asks=asks, code=code)
        else:
            proposal = _of_head(pull, listings.get(place), code)
        joined[pull.method, place] = MethodProposal(pull.method, pull.framework, proposal)
    return sorted(
        joined.values(),
        key=lambda found: (found.proposal.opened, found.proposal.number, found.method or ""),
        reverse=True,
    )


def _of_thread(
    thread: ThreadFinding,
    synced: Mapping[str, dt.datetime],
    *,
    asks: bool,
    code: UnmergedCode | None = None,
) -> Proposal:
    outcome, days = thread.outcome, None
    if outcome is Outcome.OPEN_UNANSWERED and thread.repository in synced:
        days = max((synced[thread.repository] - thread.created_at).days, 0)
    is_open = thread.is_open
    state: ProposalState = "open" if is_open else "closed"
    decided = thread.decided_at or (None if is_open else thread.closed_at)
    return Proposal(
        repository=thread.repository,
        number=thread.number,
        url=thread_url(thread.repository, thread.number),
        is_pull=thread.is_pull,
        title=thread.title,
        opened=thread.created_at.date(),
        state=state,
        outcome=outcome,
        note=outcome_in_words(outcome, state, thread.maintainer_answered, days),
        asks=asks,
        maintainer_answered=None if outcome is Outcome.UNKNOWN else thread.maintainer_answered,
        days_unanswered=days,
        decided=decided.date() if decided else None,
        deciding_url=thread.deciding_url,
        code=None if outcome is Outcome.MERGED else code,
    )


def _of_head(pull: JudgedPull, listed: Thread | None, code: UnmergedCode) -> Proposal:
    """A head whose thread was not judged. GitHub may still have listed it."""
    state: ProposalState = "unknown" if not listed else "open" if listed.is_open else "closed"
    outcome = Outcome.MERGED if listed and listed.merged_at else Outcome.UNKNOWN
    closed = listed.closed_at if listed and not listed.is_open else None
    note = outcome_in_words(outcome, state, False, None)
    if not listed and code.state is PullState.MERGED:
        note = "code whose state GitHub has not given"
    elif not listed and code.idle_months:
        note = f"unmerged code that has been idle for {code.idle_months} months, and may be closed"
    return Proposal(
        repository=pull.repository,
        number=pull.number,
        url=thread_url(pull.repository, pull.number),
        is_pull=True,
        title=(listed.title if listed else "") or pull.title,
        opened=listed.created_at.date() if listed else code.started,
        state=state,
        outcome=outcome,
        note=note,
        asks=False,
        maintainer_answered=None,
        days_unanswered=None,
        decided=closed.date() if closed else None,
        deciding_url=None,
        code=None if outcome is Outcome.MERGED else code,
    )


def _unmerged_code(pull: JudgedPull, as_of: dt.date | None) -> UnmergedCode:
    idle = max((as_of - pull.updated).days, 0) if as_of and pull.updated else None
    lines = "" if pull.additions is None else f", +{pull.additions:,} −{pull.deletions or 0:,}"
    age = f", {counted(idle, 'day')} before our copy" if idle else ""
    source = own_address(pull.repository) or repository_url(pull.repository)
    return UnmergedCode(
        **asdict(pull),
        url=permalink(pull.repository, pull.head, pull.path, pull.line),
        idle_days=idle,
        fetch=f"git fetch {shlex.quote(source)} pull/{pull.number}/head",
        note=f"{counted(pull.files, 'file')}{lines}. Last commit on {pull.updated}{age}. "
        + _merging(pull),
    )


def _merging(pull: JudgedPull) -> str:
    if pull.state is PullState.MERGED:
        return "Its option has since reached the default branch."
    if pull.state is PullState.SUPERSEDED:
        return "The method has since landed under other options."
    if pull.mergeability is Mergeability.CLEAN:
        return f"It merges cleanly as of {pull.tried_as_of}."
    if pull.mergeability is Mergeability.CONFLICTS:
        files = counted(pull.conflicts or 0, "file")
        return f"It has conflicts in {files} as of {pull.tried_as_of}."
    return "We do not know whether it still merges."
