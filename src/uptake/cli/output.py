"""Results go to stdout and the rest to stderr, with no control character from outside."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import typer

from uptake.domain.vocabulary import Status
from uptake.queries.plain_text import inert

if TYPE_CHECKING:
    from pydantic import BaseModel

_COLOURS: dict[str, str] = {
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
    """Aligned columns that never wrap, so that a setting can be copied and a line searched."""
    table = [[inert(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = (
            _coloured(cell) + " " * (width - len(cell))
            for cell, width in zip(row, widths, strict=True)
        )
        typer.echo((indent + "  ".join(cells)).rstrip())


def _coloured(cell: str) -> str:
    return typer.style(cell, fg=_COLOURS[cell]) if cell in _COLOURS else cell
