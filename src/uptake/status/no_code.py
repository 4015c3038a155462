"""The status of a method with no implementation. "We have not looked" never reads as "no"."""

import datetime as dt
from collections.abc import Sequence

from uptake.domain.vocabulary import Outcome, Status
from uptake.proposals.records import Proposal
from uptake.status.case import Case
from uptake.status.reasons import Reason, ReasonCode, Verdict

CODE_UNREAD = Verdict.of(Status.UNKNOWN, Reason(ReasonCode.CODE_UNREAD))
OUT_OF_SCOPE = Verdict.of(Status.UNKNOWN, Reason(ReasonCode.OUT_OF_SCOPE))


def without_code(case: Case, release: str | None) -> Verdict:
    search = _from_search(case, release)
    proposals = [
        proposal
        for proposal in case.proposals
        if not (case.correction and proposal.outcome is Outcome.MERGED)
    ]
    if not proposals:
        return search
    status, proposal = leading(proposals)
    is_merged = proposal.outcome is Outcome.MERGED

    def citing(code: ReasonCode) -> Reason:
        return Reason(code, subject=case.coverage.framework, proposal=proposal)

    decided = proposal.decided or proposal.opened
    if release and not (is_merged and decided <= case.coverage.releases[release]):
        # A release holds code or does not; a proposal is about the default branch.
        aside = citing(ReasonCode.MERGED_LATER if is_merged else ReasonCode.PROPOSAL)
        return Verdict.of(search.status, *search.reasons, aside)
    if search.status is Status.UNKNOWN or status is Status.ABSENT:
        return Verdict.of(search.status, *search.reasons, citing(ReasonCode.PROPOSAL))
    code = ReasonCode.MERGED_NOT_FOUND if is_merged else ReasonCode.ONLY_A_PROPOSAL
    return Verdict.of(status, citing(code))


def leading(proposals: Sequence[Proposal]) -> tuple[Status, Proposal]:
    """The status that proposals give a method with no code, and the one that gives it."""
    newest = sorted(proposals, key=_last_word, reverse=True)
    # Our copy predates the merge, or the matcher missed the code. Neither is a "no".
    if merged := [proposal for proposal in newest if proposal.outcome is Outcome.MERGED]:
        return Status.UNKNOWN, merged[-1]
    if still_open := [proposal for proposal in newest if proposal.state == "open"]:
        return Status.PROPOSED, still_open[0]
    for proposal in newest:
        if proposal.outcome is Outcome.DECLINED and proposal.asks:
            return Status.DECLINED, proposal
        if proposal.state == "unknown" and not (proposal.code and proposal.code.idle_months):
            return Status.PROPOSED, proposal
    return Status.ABSENT, newest[0]


def file_missing(case: Case, release: str | None) -> Verdict:
    path = case.coverage.missing[release]
    return Verdict.of(Status.UNKNOWN, Reason(ReasonCode.FILE_MISSING, subject=path))


def _from_search(case: Case, release: str | None) -> Verdict:
    coverage, review = case.coverage, case.under_review
    if case.correction:
        return Verdict.of(Status.ABSENT, Reason(ReasonCode.CORRECTED, subject=case.correction))
    if coverage.as_of is None:
        return CODE_UNREAD
    # A newer copy could not change what a release holds.
    if not release and case.published and coverage.as_of < case.published:
        return Verdict.of(Status.UNKNOWN, Reason(ReasonCode.COPY_TOO_OLD, date=case.published))
    if case.not_sought:
        return Verdict.of(Status.UNKNOWN, Reason(case.not_sought))
    if review and not (release and coverage.releases[release] < review.date):
        return Verdict.of(Status.UNKNOWN, Reason(ReasonCode.AWAITS_REVIEW, subject=review.option))
    if release in coverage.missing:
        return file_missing(case, release)
    if not release and coverage.skipped:
        reason = Reason(ReasonCode.NOT_FOUND_WITHIN_LIMITS, subject=coverage.skipped)
        return Verdict.of(Status.ABSENT, reason)
    return Verdict.of(Status.ABSENT, Reason(ReasonCode.NOT_FOUND))


def _last_word(proposal: Proposal) -> tuple[dt.date, int]:
    last_commit = proposal.code.updated if proposal.code else None
    return proposal.decided or last_commit or proposal.opened, proposal.number
