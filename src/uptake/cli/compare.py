"""`uptake compare`."""

from typing import TYPE_CHECKING, Annotated

import typer

from uptake.cli.output import say, say_json, say_table, warn_held

if TYPE_CHECKING:
    from uptake.queries.implementation.cells import Cell

commands = typer.Typer()


@commands.command()
def compare(
    before: Annotated[str, typer.Argument(metavar="FROM", help="F or F@VERSION.")],
    after: Annotated[str, typer.Argument(metavar="TO", help="F or F@VERSION.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the methods gained and lost between two frameworks or releases."""
    from uptake.cli.opening import reading
    from uptake.queries.framework import compare as comparing
    from uptake.queries.framework.targets import find_target
    from uptake.queries.instance.operations import held_among

    with reading() as snapshot:
        sides = find_target(snapshot, before), find_target(snapshot, after)
        result = comparing.compare(snapshot, *sides)
        warn_held(held_among(snapshot, sides))
    if as_json:
        say_json(result)
        return
    old, new = (
        f"{side.label} ({f'as of {side.as_of}' if side.as_of else 'not read'})"
        for side in (result.before, result.after)
    )
    say(f"From {old} to {new}", bold=True)
    groups = {
        "Gained": [[each.name, _spelling(each.after)] for each in result.gained],
        "Lost": [[each.name, each.after.status, each.after.note] for each in result.lost],
        "Unknown on one side": [
            [each.name, each.before.status, "->", each.after.status] for each in result.undecided
        ],
        "Kept, under another setting": [
            [each.name, f"{_spelling(each.before)}  ->  {_spelling(each.after)}"]
            for each in result.respelled
        ],
        "Kept as it is": [[each.name, _spelling(each.after)] for each in result.kept],
    }
    for title, rows in groups.items():
        if rows or title in ("Gained", "Lost"):
            say()
            say(f"{title}: {len(rows)}", bold=True)
            say_table(rows)


def _spelling(cell: "Cell") -> str:
    text = cell.settings[0].text if cell.settings else "(no setting known)"
    return text if cell.status == "available" else f"{text} ({cell.status})"
