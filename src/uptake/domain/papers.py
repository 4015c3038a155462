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
