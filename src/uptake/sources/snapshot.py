"""Stream arXiv metadata in the format of the Kaggle snapshot: JSON Lines, plain or gzip."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from uptake.domain.errors import InputError
from uptake.domain.papers import Paper
from uptake.sources.paper_fields import build_paper

MAX_LINE_BYTES = 2_000_000
_GZIP, _ZIP, _UTF16 = b"\x1f\x8b", b"PK\x03\x04", (b"\xff\xfe", b"\xfe\xff")


@dataclass(frozen=True, slots=True)
class BadLine:
    number: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.number}: {self.reason}"


def read_snapshot(path: Path) -> Iterator[Paper | BadLine]:
    """One item per line that is not blank. Raises InputError if the file cannot be opened."""
    try:
        with path.open("rb") as file:
            start = file.peek(4)
            if start.startswith(_ZIP):
                raise InputError(f"{path} is a zip archive; unpack it and import the file inside")
            if start.startswith(_UTF16):
                raise InputError(f"{path} is UTF-16; save it as UTF-8")
            yield from _read_lines(gzip.GzipFile(fileobj=file) if start.startswith(_GZIP) else file)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from error


def _read_lines(file: BufferedIOBase) -> Iterator[Paper | BadLine]:
    number = 0
    try:
        while line := file.readline(MAX_LINE_BYTES + 1):
            number += 1
            if len(line) > MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = file.readline(MAX_LINE_BYTES)
                yield BadLine(number, f"it is over {MAX_LINE_BYTES // 1_000_000} MB long")
            elif not line.isspace():
                yield _read_line(number, line)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        yield BadLine(number + 1, "the gzip file is cut off or damaged from here on")


def _read_line(number: int, line: bytes) -> Paper | BadLine:
    try:
        record = json.loads(line)
    except UnicodeDecodeError:
        return BadLine(number, "it is not UTF-8")
    except (ValueError, RecursionError):
        return BadLine(number, "it is not JSON (each line must hold one whole record)")
    if not isinstance(record, dict):
        return BadLine(number, "it is not a JSON object")
    try:
        return build_paper(
            arxiv_id=_text(record, "id"),
            title=_text(record, "title"),
            abstract=_text(record, "abstract"),
            submitted=_first_version_date(record.get("versions")),
            authors=_text(record, "authors"),
            categories=_text(record, "categories"),
            comments=_text(record, "comments"),
        )
    except ValueError as error:
        return BadLine(number, str(error))


def _text(record: dict[str, Any], field: str) -> str:
    value = record.get(field)
    if value is None:
        return ""
    if isinstance(value, str | int | float):
        return str(value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    raise ValueError(f"its {field} is not text")


def _first_version_date(versions: Any) -> str:
    for version in versions if isinstance(versions, list) else ():
        if isinstance(version, dict) and version.get("version") == "v1":
            return _text(version, "created")
    return ""
