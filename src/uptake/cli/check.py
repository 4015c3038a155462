"""`uptake check`."""

from typing import TYPE_CHECKING, Annotated

import typer

from uptake import connect
from uptake.cli.output import say_json, warn, warn_held
from uptake.domain.errors import InputError, UptakeError

if TYPE_CHECKING:
    from uptake.queries.method.check import Check

commands = typer.Typer()
EXIT_STATUS = {"available": 0, "unavailable": 1, "unknown": 2, "ambiguous": 2, "not_found": 2}


# An option of a framework, such as --eps-clip-high, is a query like any other.
@commands.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
def check(
    query: Annotated[
        list[str], typer.Argument(help="A method name, alias, option, arXiv id or link, or title.")
    ],
    framework: Annotated[
        str | None,
        typer.Option(
            "--framework",
            metavar="F[@VERSION]",
            help="Ask of one framework, or of a checkout or installed package.",
        ),
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Add the evidence, the history and the notes.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Ask a running instance, not the database.")
    ] = None,
) -> None:
    """Say where a method can be used, and with which setting.

    Exits with 0 if it is available, 2 if it is not found, ambiguous or unknown, and otherwise 1.
    """
    if stray := [word for word in query[1:] if word.startswith("--")]:
        raise InputError(f"No such option: {stray[0]}. See `uptake check --help`.")
    try:
        answer = _answer(" ".join(query), framework, server, verbose)
    except UptakeError as error:
        # Status 1 means "not available", so a failure to find out must not end in it.
        warn(f"Error: {error}")
        raise typer.Exit(2) from None
    if as_json:
        say_json(answer)
    else:
        from uptake.cli.check_report import report

        report(answer, verbose)
    if answer.assumed:
        warn(answer.assumed)
    warn_held(answer.held)
    raise typer.Exit(EXIT_STATUS[answer.outcome])


def _answer(query: str, framework: str | None, server: str | None, verbose: bool) -> "Check":
    from uptake.queries.method import check as checking

    if server:
        with connect(server) as client:
            return client.check(query, framework)

    from uptake.cli.opening import reading
    from uptake.cli.targets import target_of
    from uptake.queries.framework.targets import find_targets

    with reading("`uptake sync` replaces them." if verbose else None) as snapshot:
        targets = [target_of(snapshot, framework)] if framework else find_targets(snapshot)
        return checking.check(snapshot, query, targets)
