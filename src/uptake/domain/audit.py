"""What the audit counts: pool papers, their landings, their traits and what model reports state."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from uptake.domain.findings import Implementation, Method
from uptake.domain.vocabulary import IN_THE_CODE, Subject, Tier

LARGE_POLICY_BILLIONS = 30
WIDELY_INCLUDED = 3


def quarter_of(day: dt.date) -> str:
    return f"{day.year}Q{(day.month + 2) // 3}"


def quarter_days(quarter: str) -> tuple[dt.date, dt.date]:
    """The first day and the last."""
    year, number = int(quarter[:4]), int(quarter[-1])
    return dt.date(year, 3 * number - 2, 1), dt.date(year, 3 * number, 30 + (number in (1, 4)))


@dataclass(frozen=True, slots=True)
class Landing:
    """The first of a paper's RL methods to reach one framework, even if it was later removed."""

    framework: str
    method: str
    date: dt.date
    date_is_upper_bound: bool = False
    by_author: bool | None = None
    is_default: bool = False


def landings_by_paper(
    methods: Iterable[Method], implementations: Iterable[Implementation]
) -> dict[str, list[Landing]]:
    """Those of its RL methods."""
    papers = {m.slug: m.arxiv_id for m in methods if m.arxiv_id and m.subject is Subject.RL}
    landings: dict[str, list[Landing]] = {}
    for found in implementations:
        if found.method in papers and found.is_named:
            is_default = found.tier is Tier.DEFAULT and found.status in IN_THE_CODE
            when = found.date, found.date_is_upper_bound
            landing = Landing(found.framework, found.method, *when, found.by_author, is_default)
            landings.setdefault(papers[found.method], []).append(landing)
    return landings


@dataclass(frozen=True, slots=True)
class PoolPaper:
    """`landings` has one per framework, the earliest first."""

    arxiv_id: str
    submitted: dt.date
    is_general: bool = True
    component: str | None = None
    landings: tuple[Landing, ...] = ()
    label_is_imported: bool = False

    def lag(self, landing: Landing) -> int:
        """In days. Code that came before its paper kept no reader waiting, so its lag is 0."""
        return max((landing.date - self.submitted).days, 0)

    def included_within(self, days: int) -> bool:
        return bool(self.landings) and self.lag(self.landings[0]) <= days


class Basis(StrEnum):
    """What a trait or a statement was read from, the most trusted first."""

    IMPORTED = "imported"
    FULL_TEXT = "full_text"
    ABSTRACT = "abstract"


class ChangeType(StrEnum):
    """The form of a method: a coefficient, clip, mask or weight; a term; or a pipeline stage."""

    COEFFICIENT = "coefficient"
    TERM = "term"
    PIPELINE = "pipeline"


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph or caption, with the headings above it and the id of its element."""

    headings: str
    anchor: str
    text: str


@dataclass(frozen=True, slots=True)
class FullText:
    """`front_matter` is what stands between the title and the first section, less the abstract."""

    front_matter: str
    passages: tuple[Passage, ...]
    is_whole: bool = True


@dataclass(frozen=True, slots=True)
class TextReading:
    """What a full text says of itself. None is unknown."""

    largest_policy_b: float | None
    size_anchor: str | None
    code_released: bool | None
    front_matter: str


@dataclass(frozen=True, slots=True)
class ReviewedTraits:
    """A row of an imported file. None means that the row does not say."""

    arxiv_id: str
    largest_policy_b: float | None
    change_type: ChangeType | None
    code_released: bool | None
    affiliations: str | None
    credit: str


@dataclass(frozen=True, slots=True)
class Traits:
    """None is unknown. A size whose basis is the abstract is a lower bound.

    `companies` are those among the frameworks' own that the authors name.
    `sampled` marks the seeded sample, which was drawn without regard to any trait.
    """

    arxiv_id: str
    largest_policy_b: float | None = None
    size_basis: Basis | None = None
    size_anchor: str | None = None
    change_type: ChangeType | None = None
    code_released: bool | None = None
    code_basis: Basis | None = None
    companies: tuple[str, ...] | None = None
    sampled: bool = False
    credit: str | None = None


class Usage(StrEnum):
    """What a model report says of a method, the strongest first."""

    OWN = "own"
    USED = "used"
    VARIANT = "variant"
    TRIED = "tried"
    DISCUSSED = "discussed"

    @property
    def is_use(self) -> bool:
        return self in (Usage.OWN, Usage.USED)


@dataclass(frozen=True, slots=True)
class MethodStatement:
    """`name` is as the source wrote it; `method` is None where we track no such method."""

    name: str
    usage: Usage
    method: str | None = None
    anchor: str | None = None


@dataclass(frozen=True, slots=True)
class ModelReport:
    arxiv_id: str
    name: str
    basis: Basis
    statements: tuple[MethodStatement, ...]
    credit: str | None = None


# When each was last read to the end, by source and scope.
SourceDates = dict[tuple[str, str], dt.date | None]


@dataclass(frozen=True)
class AuditFindings:
    pool: list[PoolPaper]
    coverage: SourceDates
    traits: list[Traits]
    reports: list[ModelReport]
