"""`uptake mcp`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from uptake import connect
from uptake.domain.errors import InputError

commands = typer.Typer()


@commands.command()
def mcp(
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Ask a running instance, not the database.")
    ] = None,
) -> None:
    """Serve check, explain, options, compare and advisories to a coding agent, on stdio."""
    if not find_spec("mcp"):
        raise InputError("This needs the extra `mcp`. In a checkout: pip install '.[mcp]'")

    from uptake.client.mcp_server import build_server

    with connect(server) as client:
        build_server(client).run()
