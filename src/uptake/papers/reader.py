"""Everything that is read from one paper's title and abstract."""

from dataclasses import dataclass

from uptake.domain.papers import CoinedName, Paper
from uptake.domain.vocabulary import Subject
from uptake.names.coined import coined_names
from uptake.papers.labels import Label
from uptake.papers.scope import out_of_pool_reason
from uptake.papers.subjects import subject_of


@dataclass(frozen=True, slots=True)
class Reading:
    out_of_pool_reason: str | None
    names: tuple[CoinedName, ...]
    subject: Subject | None
    label: Label | None


def reader_version() -> int:
    return 1


def read_paper(paper: Paper, imported: Label | None = None) -> Reading:
    names = coined_names(paper)
    return Reading(out_of_pool_reason(paper), names, subject_of(paper, names, imported), imported)
