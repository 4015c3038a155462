"""Read a CSV file as people save it: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from rapidfuzz import fuzz, process

from uptake.domain.audit import ModelReport, ReviewedTraits
from uptake.domain.errors import InputError
from uptake.domain.papers import ImportedLabel
from uptake.sources.snapshot import BadLine

T = TypeVar("T", ImportedLabel, ReviewedTraits, ModelReport)
MAX_BYTES = 50_000_000
_END_MARK = "\0"
_SEPARATORS = ",;\t|"
_LINES_SEARCHED_FOR_HEADER = 50
_ALIKE = 86
_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "x"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0", "0.0"), False
)
_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "null", "\\n"}


@dataclass(frozen=True, slots=True)
class CsvRow:
    """`cells` has every column asked for, trimmed; one that the row or file lacks is empty."""

    line: int
    cells: Mapping[str, str]
    has_surplus: bool = False

    def require_fit(self) -> None:
        """Raises ValueError where a cell was split, and its second half would be lost."""
        if self.has_surplus:
            raise ValueError(
                "it has more cells than the header; quote one that holds the separator"
            )

    def word(self, column: str) -> str | None:
        """The cell as a `snake_case` word, or None where it is empty or says `N/A`."""
        cell = self.cells[column]
        return None if cell.lower() in _NO_VALUE else as_word(cell)

    def flag(self, column: str) -> bool | None:
        """The cell as true, false or not given. Anything else raises ValueError."""
        cell = self.cells[column].lower()
        if cell in _NO_VALUE:
            return None
        if cell not in _TRUTH:
            raise ValueError(f"{column} is {self.cells[column]!r}; write true or false")
        return _TRUTH[cell]


def paper_records(
    rows: Iterable[CsvRow], read: Callable[[CsvRow], T], verb: str
) -> Iterator[T | BadLine]:
    """One item per row. Of rows that disagree about a paper, the first stands."""
    seen: dict[str, tuple[int, T]] = {}
    for row in rows:
        try:
            row.require_fit()
            record = read(row)
        except ValueError as error:
            yield BadLine(row.line, str(error))
            continue
        first_line, first = seen.setdefault(record.arxiv_id, (row.line, record))
        if first == record:
            yield record
        else:
            yield BadLine(row.line, f"line {first_line} {verb} {record.arxiv_id} differently")


def as_word(text: str) -> str:
    """`General method` and `general-method` give `general_method`."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


def same_word(text: str, words: Iterable[str]) -> str | None:
    """The one of `words` that differs only in letter case, spaces and punctuation."""
    return next((word for word in words if _column_key(word) == _column_key(text)), None)


def near_miss(text: str, words: Iterable[str]) -> str | None:
    """The one of `words` that a slip of a letter or two would explain."""
    found = process.extractOne(
        text, list(words), scorer=fuzz.ratio, processor=_column_key, score_cutoff=_ALIKE
    )
    return found[0] if found else None


def read_rows(
    path: Path, required: Collection[str], optional: Collection[str] = ()
) -> list[CsvRow]:
    """The rows under the first line that names every `required` column, in any order or spelling.

    Raises InputError where the file cannot be read or has no such header.
    """
    text = _read_text(path)
    try:
        separator, header_line, header = _find_header(text, required, path)
        columns = _positions(header, [*required, *optional], path)
        return [
            CsvRow(
                line,
                {name: _cell(cells, index) for name, index in columns.items()},
                has_surplus=any(cells[len(header) :]),
            )
            for line, cells in _records(text, separator)
            if line > header_line and any(cells) and cells != header
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV: {error}") from error


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")
        return content.decode("utf-8-sig").replace("\0", "")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from error


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # A quotation that is never closed would swallow the rows after it, and this mark with them.
    lines = io.StringIO(f"{text}\n{_END_MARK}", newline="").readlines()
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader, line = read(lines), 1
    try:
        for cells in reader:
            if cells == [_END_MARK]:
                return
            if cells and cells[-1].endswith(_END_MARK):
                raise csv.Error("a quotation mark is never closed")
            if reader.line_num > line:
                # Two stray marks swallow the rows between them, and leave text after the second.
                next(read(lines[line - 1 : reader.line_num], strict=True))
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        hint = f". Its row runs on to line {reader.line_num}; look for a stray quotation mark"
        is_run_on = line < reader.line_num < len(lines)
        raise csv.Error(f"line {line}: {error}{hint if is_run_on else ''}") from error


def _find_header(text: str, required: Collection[str], path: Path) -> tuple[str, int, list[str]]:
    wanted = {_column_key(name) for name in required}
    for separator in _SEPARATORS:
        # The wrong separator can make good quotation marks look broken.
        with suppress(csv.Error):
            filled = (record for record in _records(text, separator) if any(record[1]))
            for line, cells in islice(filled, _LINES_SEARCHED_FOR_HEADER):
                if wanted <= {_column_key(cell) for cell in cells}:
                    return separator, line, cells
    raise InputError(f"{path} has no header row with the columns {', '.join(required)}")


def _positions(header: list[str], names: list[str], path: Path) -> dict[str, int | None]:
    keys = [_column_key(cell) for cell in header]
    positions: dict[str, int | None] = {}
    for name in names:
        key = _column_key(name)
        if keys.count(key) > 1:
            raise InputError(f"{path} has two columns named {name}; remove one")
        positions[name] = keys.index(key) if key in keys else None
        if key not in keys and (typed := near_miss(name, header)):
            raise InputError(f"{path} has a column {typed[:80]!r}; name it {name}, or remove it")
    return positions


def _column_key(name: str) -> str:
    return as_word(name).replace("_", "")


def _cell(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""
