"""`uptake advisories`: for those who read a framework's commits into the catalog."""

import datetime as dt
from typing import Annotated

import typer

from uptake.cli.output import say, warn

advisories = typer.Typer(help="Read a framework's commits into advisories.", no_args_is_help=True)
commands = typer.Typer()
commands.add_typer(advisories, name="advisories")
FrameworkName = Annotated[str, typer.Argument(metavar="F", help="OWNER/NAME or a short name.")]


@advisories.command()
def candidates(
    framework: FrameworkName,
    since: Annotated[dt.datetime, typer.Option(formats=["%Y-%m-%d"], help="The first day.")],
    lines: Annotated[int, typer.Option(min=0, help="About how many to print of a commit.")] = 14,
) -> None:
    """Print what each commit that the catalog has not read changes in the objective's code."""
    from uptake.pipeline.authoring.advisories import CandidateReading
    from uptake.settings import Settings

    for line in CandidateReading(Settings(), framework).listing(since.date(), lines):
        say(line)


@advisories.command()
def check(framework: FrameworkName) -> None:
    """Check that the commits, releases and methods in its advisories exist. Exit 1 for a fault."""
    from uptake.pipeline.authoring.advisories import CandidateReading
    from uptake.settings import Settings

    if faults := CandidateReading(Settings(), framework).faults():
        for fault in faults:
            warn(fault)
        raise typer.Exit(1)
    say("No faults.")
