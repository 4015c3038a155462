"""Gather what `uptake.status` needs to decide a method's status in a user's own version."""

from uptake.domain.vocabulary import Status
from uptake.queries.framework.targets import Target, UserCopy, frameworks
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import case_of
from uptake.queries.method.summary import MethodSummary
from uptake.queries.option.schemas import schema_of
from uptake.queries.snapshot import Snapshot
from uptake.status.copies import CopyCase, decide_for_copy
from uptake.status.reasons import Reason, ReasonCode, Verdict
from uptake.status.wording import in_words


def in_copy(
    snapshot: Snapshot, method: MethodSummary, target: Target, copy: UserCopy
) -> tuple[Target | None, dict[str, object]]:
    """The version of ours that gives the details, if any does, and the fields that differ."""
    if target.framework.name not in frameworks(snapshot):
        return None, _fields(Verdict.of(Status.UNKNOWN, Reason(ReasonCode.CODE_UNREAD)))
    ours = {near.tag: near for near in (Target(target.framework, r) for r in copy.neighbours)}
    found = found_in(snapshot, target)
    implementations = (findings.implementation for findings in found.values())
    selectors = {
        one.settings[0].key: one.settings[0] for one in implementations if one and one.settings
    }
    copy_case = CopyCase(
        {tag: copy.schema and schema_of(snapshot, near) for tag, near in ours.items()},
        copy.schema,
        copy.tree,
        copy.commits,
        copy.is_placed,
        copy.adds_keys,
        list(selectors.values()),
    )
    case = case_of(snapshot, method, target, found.get(method.slug))
    decided = decide_for_copy(case, copy_case, method.name)
    return ours[decided.release], _fields(decided.verdict) | {"settings": list(decided.settings)}


def _fields(verdict: Verdict) -> dict[str, object]:
    return {"status": verdict.status, "note": in_words(verdict), "reason": verdict.reasons[0].code}
