"""Read CSV files of reviewed traits and of what model reports state."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from uptake.domain.audit import (
    Basis,
    ChangeType,
    MethodStatement,
    ModelReport,
    ReviewedTraits,
    Usage,
)
from uptake.domain.errors import InputError
from uptake.sources.csv_files import CsvRow, as_word, paper_records, read_rows
from uptake.sources.paper_fields import read_id
from uptake.sources.snapshot import BadLine

MAX_BILLIONS = 100_000
_TRAITS = ("largest_policy_b", "change_type", "code_released", "affiliations")
_USAGES = {usage.value: usage for usage in Usage} | {"yes": Usage.USED}
_SIZE = re.compile(r"(\d{1,3}(?:,\d{3})+|\d*[.,]?\d+(?:e[+-]?\d{1,2})?) ?([mbt]?)", re.ASCII)
_BILLIONS = {"m": 0.001, "": 1, "b": 1, "t": 1000}


def read_traits(path: Path, credit: str | None) -> Iterator[ReviewedTraits | BadLine]:
    """One item per row. An empty or `unknown` cell says nothing."""
    rows = read_rows(path, ("arxiv_id",), (*_TRAITS, "credit"))
    if rows and not any(row.cells[name] for row in rows for name in _TRAITS):
        raise InputError(f"{path} has no value in any of the columns {', '.join(_TRAITS)}")
    return paper_records(rows, lambda row: _traits(row, _credit(row, credit, path)), "describes")


def read_reports(path: Path, credit: str | None) -> Iterator[ModelReport | BadLine]:
    """One item per row. A report with no methods was read, and states none."""
    rows = read_rows(path, ("arxiv_id", "methods", "usage"), ("report", "credit"))
    return paper_records(rows, lambda row: _report(row, _credit(row, credit, path)), "describes")


def _credit(row: CsvRow, given: str | None, path: Path) -> str:
    return (given or "").strip() or row.cells["credit"] or path.name


def _traits(row: CsvRow, credit: str) -> ReviewedTraits:
    given = {name for name in _TRAITS if row.word(name) not in (None, "", "unknown")}
    change = row.word("change_type") if "change_type" in given else None
    if change is not None and change not in [*ChangeType]:
        raise ValueError(f"change_type is {change[:40]!r}; use one of {', '.join(ChangeType)}")
    return ReviewedTraits(
        read_id(row.cells["arxiv_id"]),
        _billions(row.cells["largest_policy_b"]) if "largest_policy_b" in given else None,
        ChangeType(change) if change else None,
        row.flag("code_released") if "code_released" in given else None,
        row.cells["affiliations"] if "affiliations" in given else None,
        credit,
    )


def _billions(cell: str) -> float:
    if found := _SIZE.fullmatch(unicodedata.normalize("NFKC", cell).lower()):
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", found[1]):
            raise ValueError(f"largest_policy_b is {cell!r}, which can be read in two ways")
        size = float(found[1].replace(",", ".")) * _BILLIONS[found[2]]
        if 0 < size <= MAX_BILLIONS:
            return size
    raise ValueError(f"largest_policy_b is {cell[:40]!r}; write billions, such as 1.5 or 32")


def _report(row: CsvRow, credit: str) -> ModelReport:
    arxiv_id = read_id(row.cells["arxiv_id"])
    names, usages = _items(row, "methods"), [as_word(word) for word in _items(row, "usage")]
    if len(names) != len(usages):
        raise ValueError(f"methods has {len(names)} entries and usage has {len(usages)}")
    if wrong := [word for word in usages if word not in _USAGES]:
        raise ValueError(f"usage is {wrong[0][:40]!r}; use one of {', '.join(_USAGES)}")
    statements = tuple(map(MethodStatement, names, (_USAGES[word] for word in usages)))
    return ModelReport(arxiv_id, row.cells["report"], Basis.IMPORTED, statements, credit)


def _items(row: CsvRow, column: str) -> list[str]:
    listed = re.split(r"[;,|\n]", row.cells[column]) if row.word(column) else []
    return [item.strip() for item in listed if item.strip()]
