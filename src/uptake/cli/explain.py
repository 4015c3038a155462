"""`uptake explain`."""

from typing import Annotated

import typer

from uptake.cli.output import say_json, warn_held
from uptake.cli.reading_files import read_text
from uptake.domain.vocabulary import Syntax

commands = typer.Typer()


@commands.command()
def explain(
    file: Annotated[str, typer.Argument(help="A launch script or config; - is standard input.")],
    framework: Annotated[
        str, typer.Option("--framework", metavar="F[@VERSION]", help="What it is run with.")
    ],
    to: Annotated[
        str | None, typer.Option("--to", metavar="G[@VERSION]", help="What it is to move to.")
    ] = None,
    syntax: Annotated[
        Syntax | None,
        typer.Option(case_sensitive=False, help="Default: by the file's name, or its content."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the methods that a launch script or config turns on. It is never run."""
    text = read_text(file)

    from uptake.cli.explain_report import report
    from uptake.cli.opening import reading
    from uptake.queries.explain import answer
    from uptake.queries.framework.targets import find_target
    from uptake.queries.instance.operations import held_among

    with reading() as snapshot:
        source = find_target(snapshot, framework)
        target = find_target(snapshot, to) if to else None
        explanation = answer.explain(snapshot, text, source, target, syntax, file)
        warn_held(held_among(snapshot, [source, target or source]))
    if as_json:
        say_json(explanation)
    else:
        report(explanation)
