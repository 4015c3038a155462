"""`uptake sync` and `uptake analyze`."""

from typing import Annotated

import typer

from uptake.cli.operating import warn_of_holds
from uptake.cli.output import say, warn

commands = typer.Typer()
MAX_DIFFERENCES = 20


@commands.command()
def sync(
    source: Annotated[
        str | None, typer.Argument(help="One source, such as papers or code. Default: all.")
    ] = None,
    framework: Annotated[
        list[str] | None, typer.Option(metavar="F", help="Only this one. May be repeated.")
    ] = None,
    no_wait: Annotated[
        bool, typer.Option("--no-wait", help="Fail where another sync is at work.")
    ] = False,
) -> None:
    """Fetch what is new, then analyse.

    If one source fails the others finish, and the exit status is 1.
    """
    from uptake.cli.first_sync import announce_first_sync
    from uptake.cli.opening import working
    from uptake.pipeline import sync as syncing

    with working() as instance:
        if not (source or framework):
            announce_first_sync(instance, "If you stop it, the next run goes on from there.")
        failures = syncing.sync(instance, source and source.lower(), framework, wait=not no_wait)
    _summarize()
    for failure in failures:
        warn(f"Failed: {failure}")
    raise typer.Exit(1 if failures else 0)


@commands.command()
def analyze(
    no_corrections: Annotated[
        bool, typer.Option("--no-corrections", help="Leave out the corrections.")
    ] = False,
    no_catalog: Annotated[
        bool, typer.Option("--no-catalog", help="Leave out the method catalog too.")
    ] = False,
) -> None:
    """Recompute the findings, with no network, and say what changed."""
    from uptake.cli.opening import analysed, working
    from uptake.pipeline.analysing import analysis
    from uptake.queries.instance.differences import differences, standings, without_effect
    from uptake.queries.snapshot import Reader
    from uptake.settings import Settings

    settings = Settings()
    with Reader.of(settings.database, None).closing() as reader, reader.open() as snapshot:
        before = standings(snapshot) if snapshot.analysis else None
    with working() as instance:
        corrections = not (no_corrections or no_catalog)
        analysis.analyze(instance, catalog=not no_catalog, corrections=corrections)
    with analysed() as snapshot:
        changed = list(differences(before, standings(snapshot))) if before else []
        for line in changed[:MAX_DIFFERENCES]:
            say(line)
        if len(changed) > MAX_DIFFERENCES:
            say(f"And {len(changed) - MAX_DIFFERENCES:,} more changes.")
        for line in () if no_catalog else without_effect(snapshot, settings.operator_catalog):
            warn(line)
    _summarize()


def _summarize() -> None:
    from uptake.cli.opening import reading
    from uptake.queries.instance.freshness import instance_status

    with reading() as snapshot:
        found = instance_status(snapshot)
    read = sum(framework.as_of is not None for framework in found.frameworks)
    read -= len(found.starter.code) if found.starter else 0
    say(
        f"Papers: {found.papers:,}. Methods: {found.methods:,}, of which implemented: "
        f"{found.implemented_methods:,}. Frameworks read: {read} of {len(found.frameworks)}."
    )
    warn_of_holds()
