"""Gather what `uptake.status` needs to decide a method's status in a user's own version."""

from dataclasses import replace

from uptake.domain.objective import AnswerBasis
from uptake.domain.offers import ProfiledOffer
from uptake.domain.vocabulary import IN_THE_CODE
from uptake.objective.methods import described_methods
from uptake.objective.tree_offers import TreeOfferMaker
from uptake.queries.framework.profiles import catalog_of, rulebook_of
from uptake.queries.framework.targets import Target, UserCopy, frameworks
from uptake.queries.implementation.offers import detected_fields, profiled_fields, stored_offer
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import case_of
from uptake.queries.method.summary import MethodSummary
from uptake.queries.option.schemas import schema_of
from uptake.queries.snapshot import Snapshot
from uptake.status.copies import CopyCase, decide_for_copy
from uptake.status.no_code import CODE_UNREAD
from uptake.status.reasons import Verdict
from uptake.status.wording import in_words


def in_copy(
    snapshot: Snapshot, method: MethodSummary, target: Target, copy: UserCopy
) -> tuple[Target | None, dict[str, object]]:
    """The version of ours that gives the details, if any does, and the fields that differ."""
    if target.framework.name not in frameworks(snapshot):
        return None, _fields(CODE_UNREAD)
    ours = {near.tag: near for near in (Target(target.framework, r) for r in copy.neighbours)}
    found = found_in(snapshot, target)
    implementations = (findings.implementation for findings in found.values())
    selectors = {
        landed.settings[0].key: landed.settings[0]
        for landed in implementations
        if landed and landed.settings
    }
    copy_case = CopyCase(
        {tag: copy.schema and schema_of(snapshot, near) for tag, near in ours.items()},
        copy.schema,
        copy.tree,
        copy.commits,
        copy.is_placed,
        copy.adds_keys,
        list(selectors.values()),
        _offer_in(snapshot, method, target),
    )
    case = case_of(snapshot, method, target, found.get(method.slug))
    decided = decide_for_copy(case, copy_case, method.name)
    verdict, offer = decided.verdict, copy_case.offer
    fields = _fields(verdict) | {"settings": list(decided.settings), "how": None, "enable": None}
    if offer and (verdict.status in IN_THE_CODE or not offer.enable.is_whole):
        fields |= profiled_fields(offer, verdict.status in IN_THE_CODE)
        fields["settings"] = list(offer.settings) if verdict.status in IN_THE_CODE else []
    elif verdict.status in IN_THE_CODE:
        fields |= detected_fields(decided.settings, None)
    return ours[decided.release], fields


def _offer_in(snapshot: Snapshot, method: MethodSummary, target: Target) -> ProfiledOffer | None:
    """By the copy's own code where that is at hand, and else by the release that stands in."""
    if not target.tree:
        offer = stored_offer(snapshot, method.slug, target.framework.name, target.tag)
        return offer and replace(offer, basis=AnswerBasis.MODEL_READ, place=None)
    rulebook, methods = rulebook_of(snapshot, target), catalog_of(snapshot).methods
    if not rulebook or method.slug not in described_methods(rulebook, methods):
        return None
    return TreeOfferMaker(methods, {}).offer(rulebook, method.slug)


def _fields(verdict: Verdict) -> dict[str, object]:
    return {"status": verdict.status, "note": in_words(verdict), "reason": verdict.reasons[0].code}
