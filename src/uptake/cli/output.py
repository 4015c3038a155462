"""Results go to stdout and the rest to stderr, with no control character from outside."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import typer

from uptake.domain.vocabulary import Status
from uptake.queries.plain_text import inert

if TYPE_CHECKING:
    from pydantic import BaseModel

IN_PART = "in part"
NARROWEST_PROSE = 40
_COLOURS: dict[str, str] = {
    IN_PART: "yellow",
    "error": "red",
    "warning": "yellow",
    Status.AVAILABLE: "green",
    Status.UNRELEASED: "yellow",
    Status.REMOVED: "red",
    Status.PROPOSED: "blue",
    Status.DECLINED: "red",
    Status.UNKNOWN: "magenta",
}


def say(line: str = "", *, bold: bool = False) -> None:
    typer.secho(inert(line), bold=bold or None)


def warn(line: str) -> None:
    typer.echo(inert(line), err=True)


def warn_held(frameworks: Iterable[str]) -> None:
    for name in frameworks:
        warn(f"Held: newer findings for {name} await the operator, so these are its earlier ones.")


def say_json(record: "BaseModel") -> None:
    # ASCII only, which escapes the controls that Pydantic's own JSON leaves raw.
    typer.echo(json.dumps(record.model_dump(mode="json"), indent=2))


def say_table(rows: Iterable[Sequence[str]], indent: str = "  ") -> None:
    """Aligned columns. Only prose wraps, and only on a terminal: settings and pipes get lines."""
    table = [[inert(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)][:-1]
    margin = indent + " " * sum(widths)
    room = shutil.get_terminal_size().columns - len(margin) if sys.stdout.isatty() else 0
    for *labels, last in table:
        cells = (
            _coloured(cell) + " " * (width - len(cell))
            for cell, width in zip(labels, widths, strict=True)
        )
        text = f"\n{margin}".join(_wrapped(last, room))
        typer.echo((indent + "".join(cells) + _coloured(text)).rstrip())


def _wrapped(cell: str, room: int) -> list[str]:
    if room < NARROWEST_PROSE or not (cell.endswith(".") or ". " in cell):
        return [cell]
    own_indent = " " * (len(cell) - len(cell.lstrip()))
    return textwrap.wrap(
        cell, room, subsequent_indent=own_indent, break_long_words=False, break_on_hyphens=False
    )


def _coloured(cell: str) -> str:
    return typer.style(cell, fg=_COLOURS[cell]) if cell in _COLOURS else cell
