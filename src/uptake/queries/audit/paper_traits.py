"""One paper's traits against those of included papers, in plain words."""

from pydantic import Field

from uptake.audit.comparison import Trait
from uptake.domain.audit import LARGE_POLICY_BILLIONS, Basis, ChangeType, Traits
from uptake.queries.audit.figures import Tally
from uptake.queries.audit.scope import AuditFilter, select_scope, whole_pool
from uptake.queries.audit.traits import TraitComparison, known_traits, traits_figure
from uptake.queries.base import Record
from uptake.queries.snapshot import Snapshot

_CHANGES = {
    ChangeType.COEFFICIENT: "It changes a coefficient, clip, mask or weight.",
    ChangeType.TERM: "It adds or changes a term of the objective or reward.",
    ChangeType.PIPELINE: "It changes the training pipeline.",
    None: "The form of its change has not been reviewed.",
}
_CODE = {
    True: "It offers its code.",
    False: "No release of its code was found.",
    None: "We do not know whether its code is released.",
}
_DEEDS = {
    Trait.LARGE_POLICY: f"train one of {LARGE_POLICY_BILLIONS}B or more",
    Trait.SMALL_CHANGE: "change only a coefficient, clip, mask or weight",
    Trait.CODE_RELEASED: "release code",
}


class PaperTrait(Record):
    trait: Trait
    has_it: bool | None = Field(description="Null is unknown.")
    basis: Basis | None
    finding: str
    comparison: str | None = Field(description="Null where no included paper has been read.")
    url: str | None = Field(description="The passage of the full text that says so.")


class PaperTraits(Record):
    largest_policy_b: float | None = Field(description="From an abstract, a lower bound.")
    companies: list[str] | None = Field(description="Those that maintain a tracked framework.")
    traits: list[PaperTrait]
    credit: str | None


def paper_traits(snapshot: Snapshot, arxiv_id: str) -> PaperTraits | None:
    """None for a paper that offers no general method and has had no review."""
    known = known_traits(snapshot).get(arxiv_id) or Traits(arxiv_id)
    if not (known.credit or arxiv_id in snapshot.remember(_general_ids)):
        return None
    compared = snapshot.remember(_comparisons)
    findings = {
        Trait.LARGE_POLICY: _size(known),
        Trait.SMALL_CHANGE: _CHANGES[known.change_type],
        Trait.CODE_RELEASED: _CODE[known.code_released],
    }
    anchor = known.size_anchor if known.size_basis is Basis.FULL_TEXT else None
    passage = anchor and f"https://arxiv.org/html/{arxiv_id}#{anchor}"
    traits = [
        PaperTrait(
            trait=trait,
            has_it=trait.of(known)[0],
            basis=trait.of(known)[1],
            finding=finding,
            comparison=compared.get(trait),
            url=passage if trait is Trait.LARGE_POLICY else None,
        )
        for trait, finding in findings.items()
    ]
    companies = None if known.companies is None else list(known.companies)
    size = known.largest_policy_b
    return PaperTraits(
        largest_policy_b=size, companies=companies, traits=traits, credit=known.credit
    )


def _size(known: Traits) -> str:
    if known.largest_policy_b is None:
        return "We do not know the size of the largest policy that it trains."
    if known.size_basis is Basis.ABSTRACT:
        return f"It trains a policy of at least {known.largest_policy_b:g}B parameters."
    return f"The largest policy that it trains has {known.largest_policy_b:g}B parameters."


def _sentence(row: TraitComparison) -> str:
    ours, theirs = row.included, row.others
    sentence = (
        f"Of included papers, {ours.rate or 0:.0%} {_DEEDS[row.trait]} "
        f"({ours.yes} of {ours.yes + ours.no} known)"
    )
    if theirs.rate is None:
        return f"{sentence}."
    sentence += f"; of the others, {theirs.rate:.0%} ({theirs.yes} of {theirs.yes + theirs.no})."
    could_be_chance = (row.gap.low or 0) <= 0 <= (row.gap.high or 0)
    return sentence + (" The gap could be chance." if could_be_chance else "")


def _comparisons(snapshot: Snapshot) -> dict[Trait, str]:
    rows = traits_figure(snapshot, select_scope(snapshot, AuditFilter()), Tally()).rows
    return {row.trait: _sentence(row) for row in rows if row.included.rate is not None}


def _general_ids(snapshot: Snapshot) -> set[str]:
    return {paper.arxiv_id for paper in whole_pool(snapshot).general}
