"""The change events that a set of findings implies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from uptake.domain.advisories import Advisory
from uptake.domain.changes import ChangeEvent, ChangeKind
from uptake.domain.findings import (
    Findings,
    Implementation,
    ReleaseState,
    missing_sources,
)
from uptake.domain.frameworks import commit_url, repository_url, thread_url
from uptake.domain.objective import AnswerBasis
from uptake.domain.threads import ThreadFinding
from uptake.domain.vocabulary import Change, Outcome, Status
from uptake.status.code import as_far_as_read, release_status

_UNDECIDED = (Outcome.OPEN_ANSWERED, Outcome.OPEN_UNANSWERED, Outcome.UNKNOWN)


def events_of(findings: Findings, proposals: Iterable[ThreadFinding]) -> Iterator[ChangeEvent]:
    missing = {
        copy.framework.name: missing_sources(copy.unread_files) for copy in findings.frameworks
    }
    unnamed = {method.slug for method in findings.methods if method.often_unnamed}
    profiled = {(tree.framework, tree.release) for tree in findings.offers}
    for found in (found for found in findings.implementations if found.is_named):
        events = list(_in_history(found))
        may_be_built_in = found.method in unnamed and (found.framework, "") not in profiled
        status = as_far_as_read(found.status, lacks_a_file=None in missing.get(found.framework, ()))
        # It may only have moved into the file that git lacks, or lost its option.
        is_unproven = (status is Status.UNKNOWN or may_be_built_in) and events[
            -1
        ].kind is ChangeKind.REMOVED
        yield from events[:-1] if is_unproven else events
    yield from _in_releases(findings, unnamed, profiled)
    yield from map(_of_advisory, filter(_is_news, findings.advisories))
    for proposal in proposals:
        yield from _of_proposal(proposal)


def _in_history(found: Implementation) -> Iterator[ChangeEvent]:
    for event in found.history:
        yield ChangeEvent(
            ChangeKind(event.change),
            found.method,
            found.framework,
            event.repository,
            event.date,
            commit_url(event.repository, event.commit),
            date_is_upper_bound=event.change is Change.LANDED and found.date_is_upper_bound,
            commit=event.commit,
            number=event.pull_request,
        )


def _in_releases(
    findings: Findings, unnamed: set[str], profiled: set[tuple[str, str]]
) -> Iterator[ChangeEvent]:
    states: dict[tuple[str, str], dict[str, ReleaseState]] = defaultdict(dict)
    for state in findings.release_states:
        states[state.framework, state.release][state.method] = state
    for copy in findings.frameworks:
        name, missing = copy.framework.name, missing_sources(copy.unread_files)
        before: set[str] = set()
        was_profiled = True
        for release in copy.releases:
            is_profiled = (name, release.tag) in profiled
            here, now = states[name, release.tag], set()
            for method in before | here.keys():
                status = release_status(here.get(method), lacks_a_file=release.tag in missing)
                if status is Status.AVAILABLE or (status is Status.UNKNOWN and method in before):
                    now.add(method)
            # Only a profile tells whether a method without an option is built in.
            unproven = set() if is_profiled else (before - now) & unnamed
            unproven |= (now ^ before) & unnamed if is_profiled and not was_profiled else set()
            for method in (now ^ before) - unproven:
                yield ChangeEvent(
                    ChangeKind.RELEASED if method in now else ChangeKind.DROPPED,
                    method,
                    name,
                    name,
                    release.date,
                    repository_url(name, f"releases/tag/{quote(release.tag)}"),
                    commit=release.commit,
                    release=release.tag,
                )
            before, was_profiled = now, is_profiled


def _is_news(advisory: Advisory) -> bool:
    """A deliberate change that was only detected is too often none."""
    return advisory.is_issue or advisory.basis is not AnswerBasis.DETECTED


def _of_advisory(advisory: Advisory) -> ChangeEvent:
    return ChangeEvent(
        ChangeKind.ADVISORY,
        "",
        advisory.framework,
        advisory.repository,
        advisory.date,
        commit_url(advisory.repository, advisory.commit),
        commit=advisory.commit,
        number=advisory.pull_request,
    )


def _of_proposal(thread: ThreadFinding) -> Iterator[ChangeEvent]:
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
