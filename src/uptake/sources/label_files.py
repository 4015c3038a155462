"""Read a CSV file of paper labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from uptake.domain.vocabulary import PaperKind
from uptake.sources.csv_files import CsvRow, read_rows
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
    arxiv_id = read_id(row.cells["arxiv_id"])
    try:
        kind = PaperKind(row.word("kind") or "")
    except ValueError:
        given = row.cells["kind"][:40]
        raise ValueError(f"kind is {given!r}; use one of {', '.join(PaperKind)}") from None
    return LabelRecord(arxiv_id, kind, row.word("component"), row.flag("model_report"))
