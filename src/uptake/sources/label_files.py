"""Read a CSV file of paper labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from uptake.domain.vocabulary import COMPONENTS, PaperKind
from uptake.sources.csv_files import CsvRow, near_miss, read_rows, same_word
from uptake.sources.paper_fields import read_id
from uptake.sources.snapshot import BadLine


@dataclass(frozen=True, slots=True)
class LabelRecord:
    arxiv_id: str
    kind: PaperKind
    component: str | None
    model_report: bool | None


def read_labels(path: Path) -> Iterator[LabelRecord | BadLine]:
    """One item per row. Of rows that disagree about a paper, the first stands."""
    seen: dict[str, tuple[int, LabelRecord]] = {}
    for row in read_rows(path, ("arxiv_id", "kind"), ("component", "model_report")):
        try:
            record = _read_row(row)
        except ValueError as error:
            yield BadLine(row.line, str(error))
            continue
        first_line, first = seen.setdefault(record.arxiv_id, (row.line, record))
        if first == record:
            yield record
        else:
            yield BadLine(row.line, f"line {first_line} labels {record.arxiv_id} differently")


def _read_row(row: CsvRow) -> LabelRecord:
    row.require_fit()
    arxiv_id = read_id(row.cells["arxiv_id"])
    try:
        kind = PaperKind(row.word("kind") or "")
    except ValueError:
        given = row.cells["kind"][:40]
        raise ValueError(f"kind is {given!r}; use one of {', '.join(PaperKind)}") from None
    return LabelRecord(arxiv_id, kind, _component(row), row.flag("model_report"))


def _component(row: CsvRow) -> str | None:
    """A word of the user's own is kept, unless it looks like a slip."""
    if (word := row.word("component")) is None:
        return None
    if known := same_word(word, COMPONENTS):
        return known
    if meant := near_miss(word, COMPONENTS):
        raise ValueError(f"component is {word!r}; did you mean {meant}?")
    return word
