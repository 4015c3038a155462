"""`uptake migrate`, `dump` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from uptake.cli.output import say
from uptake.cli.signals import unwinding_on_signals

commands = typer.Typer()


@commands.command()
def migrate() -> None:
    """Create the database, or bring it to this release's schema."""
    from uptake.pipeline.operating import maintenance
    from uptake.settings import Settings

    database, revision = maintenance.migrate(Settings())
    say(f"Schema {revision} is current in {database}.")


@commands.command()
def dump(file: Path) -> None:
    """Write the whole database to FILE."""
    from uptake.cli.progress import showing_progress
    from uptake.pipeline.operating import backup
    from uptake.pipeline.operating.maintenance import bare_instance
    from uptake.settings import Settings

    with (
        unwinding_on_signals(),
        showing_progress() as progress,
        bare_instance(Settings(), progress) as instance,
    ):
        rows = backup.dump(instance, file)
    say(f"Rows written to {file}: {rows:,}.")


@commands.command()
def restore(
    file: Path,
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard what the database holds now.")
    ] = False,
) -> None:
    """Load a dump, from either kind of database, into this one."""
    from uptake.cli.progress import showing_progress
    from uptake.pipeline.operating import backup
    from uptake.pipeline.operating.maintenance import bare_instance
    from uptake.settings import Settings

    with (
        unwinding_on_signals(),
        showing_progress() as progress,
        bare_instance(Settings(), progress) as instance,
    ):
        rows = backup.restore(instance, file, replace=replace)
    say(f"Rows restored from {file}: {rows:,}.")
