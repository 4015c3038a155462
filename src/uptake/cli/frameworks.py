"""`uptake framework`."""

from typing import Annotated

import typer

from uptake.cli.output import say, say_table, warn

commands = typer.Typer(name="framework", help="Choose which are tracked.", no_args_is_help=True)


@commands.command()
def add(
    name: Annotated[str, typer.Argument(metavar="OWNER/NAME")],
    url: Annotated[
        str | None, typer.Option(help="Any address or path that git takes. Default: GitHub.")
    ] = None,
    upstream: Annotated[
        str | None, typer.Option(metavar="F", help="What it is a fork of, if no history shows it.")
    ] = None,
) -> None:
    """Track another framework, or a fork."""
    from uptake.cli.opening import working
    from uptake.domain.addresses import without_credentials
    from uptake.pipeline.frameworks import add_framework

    with working() as instance:
        added = add_framework(instance, name, url, upstream)
    if url and without_credentials(url) != url:
        warn("The address's credentials were not kept. Give them to git's credential helper.")
    say(f"Tracking {added.name}. `uptake sync code --framework {added.short_name}` reads it.")


@commands.command("list")
def list_tracked() -> None:
    """List the tracked frameworks."""
    from uptake.cli.opening import reading, working
    from uptake.pipeline.frameworks import tracked_frameworks
    from uptake.queries.framework.targets import frameworks

    with working() as instance:
        tracked = tracked_frameworks(instance)
    with reading() as snapshot:
        dates = {
            framework.name: f"as of {framework.as_of}"
            for framework in frameworks(snapshot).values()
            if framework.as_of
        }
    rows = (
        [
            framework.short_name,
            framework.name,
            dates.get(framework.name, "not read"),
            f"fork of {framework.upstream}" if framework.upstream else "",
            framework.address or "",
        ]
        for framework in tracked
    )
    say_table(rows, "")


@commands.command()
def remove(name: Annotated[str, typer.Argument(metavar="F")]) -> None:
    """Stop tracking a framework."""
    from uptake.cli.opening import working
    from uptake.pipeline.frameworks import remove_framework

    with working() as instance:
        removed = remove_framework(instance, name)
    say(f"No longer tracking {removed.name}.")
