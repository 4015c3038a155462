"""`uptake worker` and `uptake accept`."""

from typing import Annotated

import typer

from uptake.cli.output import say, warn
from uptake.domain.holds import split_losses

commands = typer.Typer()


@commands.command()
def worker(
    concurrency: Annotated[int, typer.Option(min=1, max=32, help="Jobs to run at once.")] = 4,
    check: Annotated[
        bool, typer.Option("--check", help="Only say whether a worker on this host is alive.")
    ] = False,
) -> None:
    """Keep a PostgreSQL database in sync. Start as many as you like."""
    from uptake.pipeline.operating.maintenance import bare_instance
    from uptake.pipeline.scheduling.worker_health import check_worker
    from uptake.settings import Settings

    if check:
        with bare_instance(Settings()) as instance:
            check_worker(instance)
        say("A worker on this host is alive.")
    else:
        from uptake.pipeline.scheduling.worker import run_worker, unconnected_instance

        with unconnected_instance(Settings()) as instance:
            run_worker(instance, concurrency)


@commands.command()
def accept(
    framework: Annotated[str | None, typer.Option(metavar="F", help="Only this one.")] = None,
) -> None:
    """Publish findings that are held because they drop many methods or releases."""
    from uptake.cli.opening import analysed, working
    from uptake.pipeline.analysing import accepting
    from uptake.queries.instance.operations import holds

    with working() as instance:
        accepted = accepting.accept(instance, framework)
    with analysed() as snapshot:
        still_held = {hold.framework for hold in holds(snapshot)}.intersection(accepted)
    for name, dropped in accepted.items():
        if name not in still_held:
            slugs, tags = split_losses(dropped)
            lost = [*slugs, *(f"release {tag}" for tag in tags)]
            say(f"Accepted for {name}: the loss of {', '.join(lost)}.")
    if not accepted:
        say(f"Nothing is held{f' for {framework}' if framework else ''}.")
    warn_of_holds()
    raise typer.Exit(1 if still_held else 0)


def warn_of_holds() -> None:
    from uptake.cli.opening import analysed
    from uptake.queries.instance.operations import holds

    with analysed() as snapshot:
        for hold in holds(snapshot):
            losses = (
                f"{len(dropped)} of its {before} {kind} ({', '.join(dropped)})"
                for kind, dropped, before in (
                    ("methods", hold.dropped, hold.methods_before),
                    ("releases", hold.dropped_releases, hold.releases_before),
                )
                if dropped
            )
            warn(
                f"Held: {hold.framework} keeps its earlier findings, as the new ones would drop "
                f"{' and '.join(losses)}. If that is right, run "
                f"`uptake accept --framework {hold.framework}`."
            )
