"""The dump file: gzipped JSON Lines, whose checksum reveals damage.

The first line is `{"uptake_dump": FORMAT, "revision": ...}`. Each table is a line with its name
and columns, then one array per row. The last line is `{"end": true}`. Values are in the form
that both databases accept as they are, so reading a dump needs no knowledge of its schema.
"""

import base64
import datetime as dt
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from uptake.domain.errors import InputError
from uptake.store.revisions import known_revisions

FORMAT = 1
END = {"end": True}
MAX_LINE_BYTES = 256 * 2**20
BATCH_BYTES = 2**20


@dataclass(frozen=True)
class RowBatch:
    """Some rows of one table."""

    table: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


def write_dump(file: IO[bytes], revision: str, batches: Iterable[RowBatch]) -> None:
    encode = json.JSONEncoder(default=_encode, separators=(",", ":")).encode
    with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:

        def write(*lines: Any) -> None:
            packed.write("".join(f"{encode(line)}\n" for line in lines).encode())

        write({"uptake_dump": FORMAT, "revision": revision})
        table = None
        for batch in batches:
            if batch.table != table:
                table = batch.table
                write({"table": table, "columns": batch.columns})
            write(*batch.rows)
        write(END)


def read_dump(file: IO[bytes]) -> tuple[str, Iterator[RowBatch]]:
    """The schema's revision, and the rows. Damage may show only once the last row is read."""
    lines = _read_lines(file)
    try:
        header, _ = next(lines)
        version, revision = header["uptake_dump"], header["revision"]
    except (InputError, StopIteration, KeyError, TypeError):
        raise InputError(
            "This is not a dump as `uptake dump` writes it (gzipped JSON Lines), "
            "or its start is damaged."
        ) from None
    if version != FORMAT or revision not in known_revisions():
        raise InputError(
            f"The dump is from a later release (format {version!r}, schema {revision!r}). "
            "Upgrade Uptake to restore it."
        )
    return revision, _read_batches(lines)


def _read_batches(lines: Iterator[tuple[Any, int]]) -> Iterator[RowBatch]:
    table, columns = "", list[str]()
    rows, size = list[list[Any]](), 0
    for number, (line, length) in enumerate(lines, start=2):
        if rows and (size > BATCH_BYTES or not isinstance(line, list)):
            yield RowBatch(table, columns, rows)
            rows, size = [], 0
        match line:
            case list() if table and len(line) == len(columns):
                rows.append(line)
                size += length
            case {"table": str(table), "columns": list(columns)}:
                pass
            # Reading past the last line is what makes gzip verify its checksum.
            case {"end": True} if next(lines, None) is None:
                return
            case _:
                raise InputError(f"The dump is damaged at line {number}.")
    raise InputError("The dump is damaged: it ends early.")


def _read_lines(file: IO[bytes]) -> Iterator[tuple[Any, int]]:
    decode = json.JSONDecoder(object_hook=_decode).decode
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            while line := packed.readline(MAX_LINE_BYTES):
                yield decode(line.decode()), len(line)
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"The dump is damaged: {error}") from None


def portable(value: Any) -> Any:
    """`value` in the form that both databases take without a column's type."""
    if isinstance(value, dt.datetime):
        # SQLite compares times as text, so this must be the spelling that SQLAlchemy stores.
        return value.replace(tzinfo=None).isoformat(" ", "microseconds")
    if isinstance(value, dt.date):
        return value.isoformat()
    return value


def _encode(value: Any) -> Any:
    if isinstance(value, bytes):
        return {"base64": base64.b64encode(value).decode()}
    raise TypeError(f"A dump cannot hold a {type(value).__name__}")


def _decode(value: dict[str, Any]) -> Any:
    return base64.b64decode(value["base64"]) if "base64" in value else value
