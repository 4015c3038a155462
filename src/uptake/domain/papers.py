"""Papers, and what is read from their titles and abstracts."""

from dataclasses import dataclass
from datetime import date

from uptake.domain.vocabulary import PaperKind, Subject


@dataclass(frozen=True, slots=True)
class Paper:
    """An arXiv record, dated by version 1. Only OAI-PMH tells of a withdrawal."""

    arxiv_id: str
    title: str
    abstract: str
    submitted: date
    authors: str = ""
    categories: tuple[str, ...] = ()
    comments: str | None = None
    withdrawn_on: date | None = None


@dataclass(frozen=True, slots=True)
class CoinedName:
    """A name that a paper gives to its own contribution."""

    name: str
    expansion: str | None = None


@dataclass(frozen=True, slots=True)
class PaperProfile:
    """All that the matcher knows of a paper.

    `subject` is None unless the paper offers a way to train with RL, preferences or a teacher.
    `names` has the main name first.
    """

    arxiv_id: str
    title: str
    submitted: date
    authors: str = ""
    in_pool: bool = False
    subject: Subject | None = None
    kind: PaperKind | None = None
    names: tuple[CoinedName, ...] = ()


@dataclass(frozen=True, slots=True)
class Label:
    """`confidence` is the classifier's probability for `kind`, and None on an imported label."""

    kind: PaperKind
    component: str | None = None
    model_report: bool | None = None
    confidence: float | None = None

    @property
    def lacks_component(self) -> bool:
        return self.component is None and self.kind is PaperKind.GENERAL_METHOD

    @property
    def is_complete(self) -> bool:
        return self.model_report is not None and not self.lacks_component


@dataclass(frozen=True, slots=True)
class ImportedLabel:
    arxiv_id: str
    kind: PaperKind
    component: str | None
    model_report: bool | None


@dataclass(frozen=True, slots=True)
class PaperReading:
    """Outside the pool, only an imported label is given."""

    out_of_pool_reason: str | None
    names: tuple[CoinedName, ...]
    subject: Subject | None
    label: Label | None
