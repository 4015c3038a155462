"""The change events that a set of findings implies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from uptake.domain.changes import ChangeEvent, ChangeKind
from uptake.domain.findings import Event, Findings, FrameworkCopy, Implementation, missing_sources
from uptake.domain.frameworks import commit_url, thread_url
from uptake.domain.vocabulary import Change, Outcome, Status

_UNDECIDED = (Outcome.OPEN_ANSWERED, Outcome.OPEN_UNANSWERED, Outcome.UNKNOWN)


def events_of(findings: Findings, proposals: Iterable[Any]) -> Iterator[ChangeEvent]:
    in_doubt = {copy.framework.name for copy in findings.frameworks if _lacks_source(copy, None)}
    for found in findings.implementations:
        events = list(_in_history(found))
        # It may only have moved into the file that git lacks.
        is_unproven = found.framework in in_doubt and events[-1].kind is ChangeKind.REMOVED
        yield from events[:-1] if is_unproven else events
    yield from _in_releases(findings)
    for proposal in proposals:
        yield from _of_proposal(proposal)


def _lacks_source(copy: FrameworkCopy, tag: str | None) -> bool:
    return tag in missing_sources(copy.unread_files)


def _in_history(found: Implementation) -> Iterator[ChangeEvent]:
    landing = Event(Change.LANDED, found.repository, found.commit, found.date, found.pull_request)
    for event in (landing, *(each for each in found.events if each.change != Change.LANDED)):
        yield ChangeEvent(
            ChangeKind(event.change),
            found.method,
            found.framework,
            event.repository,
            event.date,
            commit_url(event.repository, event.commit),
            date_is_upper_bound=event is landing and found.date_is_upper_bound,
            commit=event.commit,
            number=event.pull_request,
        )


def _in_releases(findings: Findings) -> Iterator[ChangeEvent]:
    usable = defaultdict(set)
    for state in findings.release_states:
        if state.status == Status.AVAILABLE:
            usable[state.framework, state.release].add(state.method)
    for copy in findings.frameworks:
        name = copy.framework.name
        before: set[str] = set()
        for release in copy.releases:
            now = usable[name, release.tag]
            if _lacks_source(copy, release.tag):
                now = now | before
            for method in now ^ before:
                yield ChangeEvent(
                    ChangeKind.RELEASED if method in now else ChangeKind.DROPPED,
                    method,
                    name,
                    name,
                    release.date,
                    f"https://github.com/{name}/releases/tag/{quote(release.tag)}",
                    commit=release.commit,
                    release=release.tag,
                )
            before = now


def _of_proposal(thread: Any) -> Iterator[ChangeEvent]:
    page = thread_url(thread.repository, thread.number)
    for method in thread.methods:
        where = (method, thread.framework, thread.repository)
        yield ChangeEvent(
            ChangeKind.PROPOSED, *where, thread.created_at.date(), page, number=thread.number
        )
        if thread.outcome not in _UNDECIDED:
            decided = thread.decided_at or thread.closed_at
            yield ChangeEvent(
                ChangeKind.DECIDED,
                *where,
                (decided or thread.updated_at).date(),
                thread.deciding_url or page,
                date_is_upper_bound=decided is None,
                number=thread.number,
                outcome=thread.outcome,
            )
