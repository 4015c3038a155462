"""`uptake starter build`."""

from pathlib import Path
from typing import Annotated

import typer

from uptake.cli.output import say, warn

starter = typer.Typer(help="The findings that a new installation shows.", no_args_is_help=True)
commands = typer.Typer()
commands.add_typer(starter, name="starter")


@starter.command()
def build(
    file: Annotated[Path | None, typer.Argument(help="Default: the package's own file.")] = None,
) -> None:
    """Analyse this database, and write its findings as the starter findings."""
    from uptake.cli.progress import showing_progress
    from uptake.pipeline.operating.maintenance import bare_instance
    from uptake.pipeline.starter.build import build_starter
    from uptake.settings import Settings

    with showing_progress() as progress, bare_instance(Settings(), progress) as instance:
        built = build_starter(instance, file)
    frameworks = built.starter.frameworks.values()
    for warning in built.warnings:
        warn(warning)
    say(
        f"Wrote {built.path}: {built.size:,} bytes. Papers: {len(built.starter.papers):,}. "
        f"Frameworks: {len(frameworks)}. "
        f"Implementations: {sum(len(framework.implementations) for framework in frameworks):,}."
    )
    warn("This database is now analysed without corrections. `uptake analyze` puts them back.")
