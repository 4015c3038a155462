"""`uptake serve`."""

from contextlib import ExitStack
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    no_sync: Annotated[bool, typer.Option("--no-sync", help="Fetch nothing.")] = False,
) -> None:
    """Serve the site and the API, and keep syncing."""
    import uvicorn

    from uptake.cli.opening import working
    from uptake.web.app import create_app
    from uptake.web.pages.preparing import preparing

    with working(renewed=True) as instance:
        settings = instance.settings
        app = create_app(instance.engine, settings.rate_limit, settings.operator_catalog)
    with ExitStack() as running:
        running.callback(instance.engine.dispose)
        if not no_sync:
            from uptake.cli.first_sync import announce_first_sync
            from uptake.pipeline.scheduling.scheduler import background_sync

            announce_first_sync(instance, "/status shows progress; --no-sync fetches nothing.")
            running.enter_context(background_sync(instance))
        running.enter_context(preparing(app))
        uvicorn.run(app, host=host, port=port, access_log=False, server_header=False)
