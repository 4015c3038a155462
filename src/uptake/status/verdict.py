"""A method's status in a framework, on the default branch or at a release."""

from dataclasses import replace

from uptake.domain.findings import Implementation
from uptake.domain.vocabulary import IN_THE_CODE, Change, Status
from uptake.status.case import Case
from uptake.status.code import as_far_as_read, release_status
from uptake.status.no_code import file_missing, without_code
from uptake.status.reasons import Reason, ReasonCode, Verdict
from uptake.status.unnamed import handing_on_key, may_be_unnamed

_NOTHING_FOUND = (ReasonCode.NOT_FOUND, ReasonCode.IN_NO_RELEASE)


def decide(case: Case, release: str | None = None) -> Verdict:
    """With no `release`, for the default branch."""
    verdict = _as_found(case, release)
    lacks = ", ".join(case.lacks)
    if verdict.status in IN_THE_CODE and lacks:
        return replace(
            verdict, reasons=(*verdict.reasons, Reason(ReasonCode.IN_PART, subject=lacks))
        )
    if verdict.status not in (Status.ABSENT, Status.REMOVED) or case.correction:
        return verdict
    others = tuple(reason for reason in verdict.reasons if reason.code not in _NOTHING_FOUND)
    if lacks:
        return replace(verdict, reasons=(Reason(ReasonCode.NOT_AS_A_WHOLE, subject=lacks), *others))
    if not case.coverage.has_python:
        return Verdict.of(Status.UNKNOWN, Reason(ReasonCode.NO_PYTHON))
    is_dead = verdict.reasons[0].code is ReasonCode.DECLARED_UNREAD
    if may_be_unnamed(case, release) and not is_dead:
        return Verdict(
            Status.UNKNOWN, (Reason(ReasonCode.MAY_BE_UNNAMED), *others), verdict.evidence
        )
    if verdict.status is Status.REMOVED and (key := handing_on_key(case, release)):
        return Verdict(Status.UNKNOWN, (Reason(ReasonCode.MAY_BE_HANDED_ON, subject=key), *others))
    return verdict


def _as_found(case: Case, release: str | None) -> Verdict:
    implementation, states = case.found.implementation, case.found.states
    if release is None and implementation:
        return replace(_on_branch(case, implementation), evidence=implementation.evidence)
    if release is None or not (implementation or states):
        verdict = without_code(case, release)
        # A release may come from another branch, or from a history that was rewritten.
        elsewhere = _last_release(case, ReasonCode.OFF_BRANCH) if states else ()
        return replace(verdict, reasons=(*verdict.reasons, *elsewhere)) if elsewhere else verdict
    evidence = states[release].evidence if release in states else None
    return replace(_at_release(case, release), evidence=(evidence,) if evidence else ())


def _on_branch(case: Case, implementation: Implementation) -> Verdict:
    missing = case.coverage.missing
    status = as_far_as_read(implementation.status, lacks_a_file=None in missing)
    if status is Status.UNKNOWN:
        return file_missing(case, None)
    if status is Status.REMOVED:
        dates = [event.date for event in implementation.events if event.change is Change.REMOVED]
        code = ReasonCode.REMOVED_ON if dates else ReasonCode.REMOVED
        removal = Reason(code, date=max(dates, default=None))
        return Verdict.of(status, removal, *_last_release(case, ReasonCode.LAST_IN))
    if status is Status.UNRELEASED:
        *_, latest = "", *case.coverage.releases
        if latest in missing:
            return Verdict.of(Status.UNKNOWN, Reason(ReasonCode.MAY_BE_RELEASED, latest))
        again = _last_release(case, ReasonCode.ON_BRANCH_AGAIN)
        return Verdict(status, again or (Reason(ReasonCode.IN_NO_RELEASE_YET),))
    if implementation.first_release:
        return Verdict.of(status, _since(case, implementation.first_release, None))
    return Verdict.of(status, Reason(ReasonCode.ON_BRANCH, subject=implementation.repository))


def _at_release(case: Case, release: str) -> Verdict:
    implementation, state = case.found.implementation, case.found.states.get(release)
    status = release_status(state, lacks_a_file=release in case.coverage.missing)
    tags, usable = list(case.coverage.releases), case.usable_releases
    if status is Status.AVAILABLE:
        return Verdict.of(status, _since(case, usable[0], release))
    if status is Status.UNKNOWN:
        return file_missing(case, release)
    later = tags[tags.index(release) + 1 :]
    first = implementation.first_release if implementation else None
    if first and first in tags and not case.found.states:
        if first in later:
            return Verdict.of(Status.ABSENT, Reason(ReasonCode.FIRST_IN, first))
        return Verdict.of(Status.UNKNOWN, Reason(ReasonCode.RELEASES_UNREAD, first))

    reasons = []
    if state and status is Status.ABSENT:
        reasons.append(Reason(ReasonCode.DECLARED_UNREAD, subject=", ".join(state.ignored_keys)))
    before = [tag for tag in usable if tag not in later]
    if before:
        reasons.append(Reason(ReasonCode.LAST_IN, before[-1]))
    if after := usable[len(before) :]:
        reasons.append(Reason(ReasonCode.BACK_IN if before else ReasonCode.FIRST_IN, after[0]))
    elif implementation and implementation.status in IN_THE_CODE:
        home = (implementation.events or [implementation])[-1].repository
        reasons.append(Reason(ReasonCode.ONLY_ON_BRANCH, subject=home))
    return Verdict.of(status, *reasons or [Reason(ReasonCode.IN_NO_RELEASE)])


def _since(case: Case, first: str, release: str | None) -> Reason:
    """The word "since" promises every release in between, so a gap is owned up to."""
    tags, states = list(case.coverage.releases), case.found.states
    if not states or first not in tags:
        return Reason(ReasonCode.SINCE, first)
    end = tags.index(release) + 1 if release else len(tags)
    if unseen := [tag for tag in tags[:end] if tag in case.coverage.missing and tag not in states]:
        return Reason(ReasonCode.SINCE_OR_EARLIER, first, unseen[0])
    gaps = set(tags[tags.index(first) : end]).difference(case.usable_releases)
    if not release and tags[-1] in gaps:
        return Reason(ReasonCode.NOT_IN_LATEST, first, tags[-1])
    if gaps:
        return Reason(ReasonCode.NOT_IN_EVERY_RELEASE, first)
    is_open = first != tags[0] and may_be_unnamed(case, tags[tags.index(first) - 1])
    return Reason(ReasonCode.SINCE_FIRST_READ if is_open else ReasonCode.SINCE, first)


def _last_release(case: Case, code: ReasonCode) -> tuple[Reason, ...]:
    return tuple(Reason(code, tag) for tag in case.usable_releases[-1:])
