"""`uptake import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from uptake.cli.output import say

if TYPE_CHECKING:
    from uptake.pipeline.papers.importing import ImportReport

commands = typer.Typer(
    name="import", help="Load papers or labels from a file.", no_args_is_help=True
)
File = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]


@commands.command()
def papers(file: File) -> None:
    """Load arXiv metadata as in the Kaggle snapshot: JSON Lines, plain or gzip."""
    from uptake.cli.opening import working
    from uptake.pipeline.imports import import_papers

    with working() as instance:
        report = import_papers(instance, file)
    report_import(report, "Papers")


@commands.command()
def labels(file: File) -> None:
    """Load CSV with arxiv_id,kind[,component,model_report]. These overrule the classifier."""
    from uptake.cli.opening import working
    from uptake.pipeline.imports import import_labels

    with working() as instance:
        report = import_labels(instance, file)
    report_import(report, "Labels")


def report_import(report: "ImportReport", what: str) -> None:
    say(
        f"Lines read: {report.lines_read:,}. {what} kept: {report.stored:,}, of which new or "
        f"changed: {report.changed:,}. Bad lines: {report.bad_line_count:,}."
    )
