"""Read a CSV file of paper labels."""

from collections.abc import Iterator
from pathlib import Path

from uptake.domain.papers import ImportedLabel
from uptake.domain.vocabulary import COMPONENTS, PaperKind
from uptake.sources.csv_files import CsvRow, near_miss, paper_records, read_rows, same_word
from uptake.sources.paper_fields import read_id
from uptake.sources.snapshot import BadLine


def read_labels(path: Path) -> Iterator[ImportedLabel | BadLine]:
    """One item per row."""
    rows = read_rows(path, ("arxiv_id", "kind"), ("component", "model_report"))
    return paper_records(rows, _read_row, "labels")


def _read_row(row: CsvRow) -> ImportedLabel:
    arxiv_id = read_id(row.cells["arxiv_id"])
    try:
        kind = PaperKind(row.word("kind") or "")
    except ValueError:
        given = row.cells["kind"][:40]
        raise ValueError(f"kind is {given!r}; use one of {', '.join(PaperKind)}") from None
    return ImportedLabel(arxiv_id, kind, _component(row), row.flag("model_report"))


def _component(row: CsvRow) -> str | None:
    """A word of the user's own is kept, unless it looks like a slip."""
    if (word := row.word("component")) is None:
        return None
    if known := same_word(word, COMPONENTS):
        return known
    if meant := near_miss(word, COMPONENTS):
        raise ValueError(f"component is {word!r}; did you mean {meant}?")
    return word
