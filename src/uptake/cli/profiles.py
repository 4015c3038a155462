"""`uptake profile`: for those who write a profile."""

from pathlib import Path
from typing import Annotated

import typer

from uptake.cli.output import say, warn

profile = typer.Typer(help="Write or renew a framework's profile.", no_args_is_help=True)
commands = typer.Typer()
commands.add_typer(profile, name="profile")
ProfileFile = Annotated[Path, typer.Argument(help="The profile's TOML file.")]


@profile.command()
def show(
    file: ProfileFile,
    anchors: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
) -> None:
    """Print the code of a profile's anchors, and each change to it from release to release."""
    from uptake.pipeline.authoring.profiles import anchor_histories
    from uptake.settings import Settings

    for line in anchor_histories(Settings(), file, anchors or ()):
        say(line)


@profile.command()
def record(file: ProfileFile) -> None:
    """Record that the rules are true of the code that `show` prints. Exit 1 for a fault."""
    from uptake.pipeline.authoring.profiles import record_profile
    from uptake.settings import Settings

    if faults := record_profile(Settings(), file):
        for fault in faults:
            warn(f"{file}: {fault}")
        raise typer.Exit(1)
    say(f"Recorded the code of {file}. `uptake analyze` applies it.")
