"""Can I use this method, in my framework, at my version?"""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from uptake.domain.usage import Difference
from uptake.domain.vocabulary import Status
from uptake.queries.base import Record
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.implementation.support import Support, supports
from uptake.queries.instance.operations import held_among
from uptake.queries.lookup.loose_names import named_in
from uptake.queries.lookup.names import Resolution, resolve, tidy, without_framework
from uptake.queries.lookup.spelling import adopted_with_letters_swapped, spelled_like
from uptake.queries.lookup.typed_query import id_in, target_named
from uptake.queries.method import summary as methods
from uptake.queries.method.summary import MethodSummary
from uptake.queries.paper.summary import PaperSummary
from uptake.queries.snapshot import Snapshot
from uptake.status.no_code import OUT_OF_SCOPE
from uptake.status.wording import in_words

CheckOutcome = Literal["available", "unavailable", "unknown", "ambiguous", "not_found"]


class Named(Record):
    """A method, or with no `method` a paper that has none."""

    method: str | None
    name: str
    arxiv_id: str | None
    description: str | None
    withdrawn_on: dt.date | None = Field(
        default=None, description="When its paper was withdrawn from arXiv."
    )

    @classmethod
    def of(cls, method: MethodSummary) -> "Named":
        return cls(
            method=method.slug,
            name=method.name,
            arxiv_id=method.arxiv_id,
            description=method.description,
            withdrawn_on=method.withdrawn_on,
        )


class Part(Named):
    frameworks: list[Support]


class Match(Part):
    out_of_scope: str | None = Field(default=None, description="Why a paper has no method.")
    differences: list[Difference] = Field(default_factory=list)
    parts: list[Part] = Field(default_factory=list)


class Check(Record):
    query: str
    outcome: CheckOutcome
    matches: list[Match]
    others: list[Named] = Field(description="Other methods of the same name.")
    suggestions: list[Named] = Field(description="Near spellings, where nothing adopted matched.")
    # With a default, as `--server` may ask an earlier release.
    held: list[str] = Field(
        default_factory=list,
        description="The frameworks asked of whose newer findings await the operator.",
    )
    assumed: str | None = Field(
        default=None, description="What stands in for the version that was asked for."
    )
    framework: str | None = Field(
        default=None, description="Set where the query names a framework, and no method."
    )


def check(snapshot: Snapshot, query: str, targets: Sequence[Target]) -> Check:
    query = tidy(query)
    name, within = without_framework(snapshot, query)
    if within and (len(targets) > 1 or Target(within.framework) in targets):
        targets = [within]
    elif within and not any(within in (target, Target(target.framework)) for target in targets):
        # It names another framework than the one that is asked of.
        name = query
    resolution = resolve(snapshot, name)
    framework = None if resolution else target_named(snapshot, query)
    matches = method_matches(snapshot, resolution.methods, targets)
    matches += [paper_match(paper, targets) for paper in resolution.papers]
    return Check(
        query=query,
        framework=framework.spec if framework else None,
        outcome=_outcome(resolution, matches),
        matches=matches,
        others=[Named.of(namesake) for namesake in resolution.namesakes],
        suggestions=[] if framework else _suggestions(snapshot, name, resolution),
        held=held_among(snapshot, targets),
        assumed=next((target.assumed for target in targets), None),
    )


def method_matches(
    snapshot: Snapshot, wholes: Sequence[MethodSummary], targets: Sequence[Target]
) -> list[Match]:
    parts = {whole.slug: methods.parts_of(snapshot, whole.slug) for whole in wholes}
    every_part = [part for group in parts.values() for part in group]
    found = supports(snapshot, [*wholes, *every_part], targets)
    for slug, group in parts.items():
        by_target = zip(found[slug], *(found[part.slug] for part in group), strict=True)
        found[slug] = [_with_parts_noted(whole, of_parts) for whole, *of_parts in by_target]
    return [
        Match(
            **vars(Named.of(whole)),
            frameworks=found[whole.slug],
            differences=whole.differences,
            parts=[
                Part(**vars(Named.of(part)), frameworks=found[part.slug])
                for part in parts[whole.slug]
            ],
        )
        for whole in wholes
    ]


def _with_parts_noted(support: Support, of_parts: Sequence[Support]) -> Support:
    present = sum(part.status in IN_THE_CODE for part in of_parts)
    is_judged = support.is_partial or support.has_profiled_block
    if is_judged or (not present and not (of_parts and support.status in IN_THE_CODE)):
        return support
    only_parts = support.status == Status.ABSENT and not (support.history or support.proposals)
    opening = "Not as a whole." if only_parts else support.note
    note = f"{opening} We found {present} of its {len(of_parts)} parts."
    return support.model_copy(update={"note": note})


def paper_match(paper: PaperSummary, targets: Sequence[Target]) -> Match:
    status, note, code = OUT_OF_SCOPE.status, in_words(OUT_OF_SCOPE), OUT_OF_SCOPE.reasons[0].code
    return Match(
        method=None,
        name=paper.title or f"arXiv {paper.arxiv_id}",
        arxiv_id=paper.arxiv_id,
        description=None,
        withdrawn_on=paper.withdrawn_on,
        out_of_scope=paper.why_no_method,
        frameworks=[Support.bare(target, status, note, reason=code) for target in targets],
    )


def _outcome(resolution: Resolution, matches: list[Match]) -> CheckOutcome:
    if not matches:
        return "not_found"
    outcomes = {_outcome_of(match) for match in (matches[:1] if resolution.headline else matches)}
    return "ambiguous" if resolution.ambiguous or len(outcomes) > 1 else outcomes.pop()


def _outcome_of(match: Match) -> CheckOutcome:
    statuses = {support.status for support in match.frameworks}
    if Status.AVAILABLE in statuses:
        return "available"
    return "unknown" if statuses <= {Status.UNKNOWN} else "unavailable"


def _suggestions(snapshot: Snapshot, query: str, resolution: Resolution) -> list[Named]:
    if id_in(query):
        return []
    if resolution:
        return [*map(Named.of, adopted_with_letters_swapped(snapshot, query, resolution.methods))]
    return [*map(Named.of, spelled_like(snapshot, query) or named_in(snapshot, query))]
