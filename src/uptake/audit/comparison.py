"""Included papers against the others of their quarters, trait by trait."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from uptake.audit.pool import Pool
from uptake.domain.audit import (
    LARGE_POLICY_BILLIONS,
    Basis,
    ChangeType,
    PoolPaper,
    Traits,
    quarter_days,
    quarter_of,
)


class Trait(StrEnum):
    LARGE_POLICY = "large_policy"
    SMALL_CHANGE = "small_change"
    CODE_RELEASED = "code_released"

    @property
    def label(self) -> str:
        return {
            Trait.LARGE_POLICY: f"A policy of {LARGE_POLICY_BILLIONS}B parameters or more",
            Trait.SMALL_CHANGE: "A change to a coefficient, clip, mask or weight",
            Trait.CODE_RELEASED: "Code released",
        }[self]

    def of(self, traits: Traits) -> tuple[bool | None, Basis | None]:
        """Whether a paper has it, and on what basis. An abstract can say yes, but never no."""
        if self is Trait.SMALL_CHANGE:
            change = traits.change_type
            return (change is ChangeType.COEFFICIENT, Basis.IMPORTED) if change else (None, None)
        if self is Trait.CODE_RELEASED:
            return traits.code_released, traits.code_basis
        if traits.largest_policy_b is None:
            return None, None
        is_large = traits.largest_policy_b >= LARGE_POLICY_BILLIONS
        is_open = traits.size_basis is Basis.ABSTRACT and not is_large
        return None if is_open else is_large, traits.size_basis


@dataclass(frozen=True, slots=True)
class Split:
    """`uncounted` have the trait or lack it, by a reading that would bias the share."""

    yes: list[PoolPaper] = field(default_factory=list)
    no: list[PoolPaper] = field(default_factory=list)
    uncounted: list[PoolPaper] = field(default_factory=list)
    unknown: list[PoolPaper] = field(default_factory=list)

    def each(self, narrow: Callable[[list[PoolPaper]], list[PoolPaper]]) -> "Split":
        return Split(*map(narrow, (self.yes, self.no, self.uncounted, self.unknown)))


def others_of_same_quarters(pool: Pool) -> list[PoolPaper]:
    others: list[PoolPaper] = []
    for quarter in sorted({quarter_of(paper.submitted) for paper in pool.included}):
        others += pool.between(*quarter_days(quarter)).not_included()
    return others


def split(papers: Iterable[PoolPaper], trait: Trait, known: Mapping[str, Traits]) -> Split:
    """A share counts only readings that could have gone either way, of papers picked blind.

    So it leaves out abstracts, and the full text of a paper that is neither included nor in the
    sample: that one was fetched as a model report, or for another framework.
    """
    found = Split()
    for paper in papers:
        traits = known.get(paper.arxiv_id)
        has_it, basis = trait.of(traits) if traits else (None, None)
        if traits is None or has_it is None:
            found.unknown.append(paper)
        elif basis is Basis.IMPORTED or (
            basis is Basis.FULL_TEXT and (paper.landings or traits.sampled)
        ):
            (found.yes if has_it else found.no).append(paper)
        else:
            found.uncounted.append(paper)
    return found


def from_outside(
    papers: Iterable[PoolPaper], companies: Collection[str | None], known: Mapping[str, Traits]
) -> list[PoolPaper]:
    """The papers whose affiliations are known, and name none of `companies`."""
    return [
        paper
        for paper in papers
        if (traits := known.get(paper.arxiv_id)) and traits.companies is not None
        if not any(company in companies for company in traits.companies)
    ]
