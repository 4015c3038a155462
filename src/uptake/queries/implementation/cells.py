"""The short form of a method in a framework, for tables that hold many."""

import datetime as dt

from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Status, Tier
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.offers import Offered, offer_fields
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import IN_THE_CODE, case_of, correction
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.status.case import CodeFindings
from uptake.status.reasons import Verdict
from uptake.status.verdict import decide
from uptake.status.wording import in_words


class Cell(Offered):
    framework: str
    release: str | None
    status: Status
    note: str
    as_of: dt.date | None
    tier: Tier | None
    first_release: str | None
    landed: dt.date | None
    landed_is_upper_bound: bool
    settings: list[Setting]
    corrected: bool


def cell(snapshot: Snapshot, method: MethodSummary, target: Target) -> Cell:
    if target.copy:
        from uptake.queries.implementation.copies import in_copy

        near, decided = in_copy(snapshot, method, target, target.copy)
        known = vars(cell(snapshot, method, near)) if near else _unread(target)
        return Cell.model_validate(known | decided)
    found = found_in(snapshot, target).get(method.slug) or CodeFindings()
    verdict, implementation = verdict_of(snapshot, method, target), found.implementation
    source = found.at(target.tag)
    return Cell(
        framework=target.framework.name,
        release=target.tag,
        status=verdict.status,
        note=in_words(verdict),
        as_of=target.framework.as_of,
        tier=source.tier if source else None,
        first_release=implementation.first_release if implementation else None,
        landed=implementation.date if implementation else None,
        landed_is_upper_bound=bool(implementation and implementation.date_is_upper_bound),
        settings=list(source.settings) if source and verdict.status in IN_THE_CODE else [],
        corrected=correction(snapshot, method.slug, target.framework.name) is not None,
        **offer_fields(snapshot, method, target, verdict.status, source),
    )


def _unread(target: Target) -> dict[str, object]:
    flags = dict.fromkeys(("landed_is_upper_bound", "corrected"), False)
    return (
        dict.fromkeys(Cell.model_fields.keys() - Offered.model_fields.keys())
        | flags
        | {"framework": target.framework.name, "settings": []}
    )


def verdict_of(snapshot: Snapshot, method: MethodSummary, target: Target) -> Verdict:
    found = found_in(snapshot, target).get(method.slug)
    return decide(case_of(snapshot, method, target, found), target.tag)
