"""The command line: parse, call, render.

A command imports what it needs when it runs, so that `uptake check` starts quickly.
"""

import atexit
import gc
import os
import sys

import typer

from uptake.cli import (
    advisories,
    audit_imports,
    check,
    compare,
    explain,
    export,
    frameworks,
    maintenance,
    mcp,
    operating,
    options,
    profiles,
    scan,
    serve,
    starter,
    sync,
)
from uptake.cli.output import warn
from uptake.domain.errors import InputError, UptakeError

YOUNG_OBJECTS_BETWEEN_COLLECTIONS = 200_000
COMMANDS = [
    check.commands,
    compare.commands,
    explain.commands,
    options.commands,
    scan.commands,
    serve.commands,
    mcp.commands,
    sync.commands,
    export.commands,
    audit_imports.commands,
    frameworks.commands,
    maintenance.commands,
    profiles.commands,
    advisories.commands,
    starter.commands,
    operating.commands,
]


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="uptake",
        help="Can I use this RL method, in my framework, at my version?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for commands in COMMANDS:
        app.add_typer(commands)
    return app


def _refuse_two_frameworks(arguments: list[str]) -> None:
    """Typer would keep the last, and the answer would pass for one about both."""
    given = sum(word.partition("=")[0] == "--framework" for word in arguments)
    if given > 1 and arguments[0] != "sync":
        raise InputError("Give --framework once. Only `uptake sync` takes several.")


def main(arguments: list[str] | None = None) -> None:
    # Imports make objects that live to the end, and looking among them for garbage is slow.
    gc.set_threshold(YOUNG_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Pydantic would read the metadata of every installed package in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    try:
        _refuse_two_frameworks(sys.argv[1:] if arguments is None else arguments)
        build_app()(arguments, prog_name="uptake")
    # An OSError is the machine's fault, such as a full disk, and its message says so.
    except (UptakeError, OSError) as error:
        for line in f"Error: {error}".split("\n"):
            warn(line)
        sys.exit(2 if isinstance(error, InputError) else 1)
