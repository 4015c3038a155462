"""`uptake scan`."""

from typing import TYPE_CHECKING, Annotated

import typer

from uptake.cli.output import say, say_json, say_table, warn_held
from uptake.cli.reading_files import read_text

if TYPE_CHECKING:
    from uptake.queries.lookup.scan import Scan

commands = typer.Typer()
MAX_CANDIDATES = 3


@commands.command()
def scan(
    file: Annotated[
        str, typer.Argument(help="Text, Markdown, HTML or BibTeX; - is standard input.")
    ],
    framework: Annotated[
        str | None, typer.Option("--framework", metavar="F[@VERSION]", help="Ask of one framework.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Give the status of every paper and method that an article or reading list names."""
    text = read_text(file)

    from uptake.cli.opening import reading
    from uptake.queries.framework.targets import find_targets
    from uptake.queries.instance.operations import held_among
    from uptake.queries.lookup import scan as scanning

    with reading() as snapshot:
        targets = find_targets(snapshot, framework)
        answer = scanning.scan(snapshot, text, targets)
        warn_held(held_among(snapshot, targets))
    if as_json:
        say_json(answer)
    else:
        _report(answer)


def _report(answer: "Scan") -> None:
    from uptake.cli.check_report import heading
    from uptake.cli.support_report import status_rows

    if not (answer.matches or answer.ambiguous or answer.unresolved):
        say("The text names no method or stored paper.")
    for match in answer.matches:
        say(heading(match), bold=True)
        if match.out_of_scope:
            say(f"  Named as “{match.found_as}”. Out of scope. {match.out_of_scope}")
        else:
            say_table(status_rows(match.frameworks))
        if match.parts and len(match.frameworks) > 1:
            say(f"  `uptake check {match.method}` says which of its parts each has.")
        say()
    for shared in answer.ambiguous:
        say(f"“{shared.text}” is ambiguous. {shared.why} It may be:", bold=True)
        say_table(
            [candidate.arxiv_id or candidate.method or "", candidate.description or candidate.name]
            for candidate in shared.candidates[:MAX_CANDIDATES]
        )
        if more := len(shared.candidates[MAX_CANDIDATES:]):
            say(f"  and {more} more, which --json lists")
        say()
    if answer.unresolved:
        say(f"Not stored here, so not checked: {', '.join(answer.unresolved)}")
    for match in answer.matches[:1]:
        dates = (
            f"{row.short_name}{f'@{row.release}' if row.release else ''} {row.as_of or 'not read'}"
            for row in match.frameworks
        )
        say(f"As of: {', '.join(dates)}")
