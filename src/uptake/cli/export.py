"""`uptake export`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from uptake.cli.output import warn, warn_held

commands = typer.Typer()


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


@commands.command()
def export(
    table: Annotated[str, typer.Argument(help="implementations, papers, threads or advisories.")],
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.JSONL,
    with_starter: Annotated[
        bool, typer.Option("--with-starter", help="Include the starter findings.")
    ] = False,
) -> None:
    """Print a whole table of what this instance found."""
    from uptake.cli.opening import analysed
    from uptake.queries.instance.exports import left_out_of, write_export
    from uptake.queries.instance.operations import holds

    name, as_csv = table.lower(), format == Format.CSV
    with analysed() as snapshot:
        write_export(snapshot, name, sys.stdout, as_csv=as_csv, with_starter=with_starter)
        if notice := left_out_of(snapshot, name, with_starter, "--with-starter"):
            warn(notice)
        warn_held(hold.framework for hold in holds(snapshot))
