"""`uptake export`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from uptake.cli.output import warn_held

commands = typer.Typer()


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


@commands.command()
def export(
    table: Annotated[str, typer.Argument(help="implementations, papers, threads or advisories.")],
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.JSONL,
) -> None:
    """Print a whole table of what this instance found."""
    from uptake.cli.opening import reading
    from uptake.queries.instance.exports import write_export
    from uptake.queries.instance.operations import holds

    with reading(of_starter="An export leaves them out.") as snapshot:
        write_export(snapshot, table.lower(), sys.stdout, as_csv=format == Format.CSV)
        warn_held(each.framework for each in holds(snapshot))
