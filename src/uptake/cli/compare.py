"""`uptake compare`."""

from typing import TYPE_CHECKING, Annotated

import typer

from uptake.cli.output import say, say_json, say_table, warn_held

if TYPE_CHECKING:
    from uptake.queries.advisory.listing import ListedAdvisory
    from uptake.queries.implementation.cells import Cell
    from uptake.queries.option.changes import KeyComparison
    from uptake.queries.option.records import ChangedKey

commands = typer.Typer()
# What cannot break a run is only counted, if there is much of it.
_HARMLESS = ("Kept as it is", "Known issues cured", "Keys added", "Entry points added")
MAX_HARMLESS = 5
MAX_ROWS = 20


@commands.command()
def compare(
    before: Annotated[str, typer.Argument(metavar="FROM", help="F, F@VERSION or a path.")],
    after: Annotated[str, typer.Argument(metavar="TO", help="F, F@VERSION or a path.")],
    entry: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the keys of this entry point.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Cut no list short.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the methods gained and lost between two frameworks or releases, and keys changed."""
    from uptake.cli.opening import reading
    from uptake.cli.targets import target_of
    from uptake.queries.framework import compare as comparing
    from uptake.queries.instance.operations import held_among

    with reading() as snapshot:
        sides = target_of(snapshot, before), target_of(snapshot, after)
        result = comparing.compare(snapshot, *sides, entry)
        warn_held(held_among(snapshot, sides))
    if as_json:
        say_json(result)
        return
    old, new = (
        f"{side.label} ({f'as of {side.as_of}' if side.as_of else 'not read'})"
        for side in (result.before, result.after)
    )
    say(f"From {old} to {new}", bold=True)
    for assumed in filter(None, (result.before.assumed, result.after.assumed)):
        say(assumed)
    groups = {
        "Gained": [[method.name, _spelling(method.after)] for method in result.gained],
        "Lost": [[method.name, method.after.status, method.after.note] for method in result.lost],
        "Unknown on one side": [
            [method.name, method.before.status, "->", method.after.status]
            for method in result.undecided
        ],
        "Kept, under another setting": [
            [
                row.name,
                f"{_spelling(row.before, row.after)}  ->  {_spelling(row.after, row.before)}",
            ]
            for row in result.respelled
        ],
        "Kept as it is": [[method.name, _spelling(method.after)] for method in result.kept],
        "Known issues gained": [_issue_row(issue) for issue in result.issues_gained],
        "Known issues cured": [_issue_row(issue) for issue in result.issues_cured],
    }
    for title, rows in groups.items():
        if rows or title in ("Gained", "Lost"):
            _report_group(title, rows, verbose)
    if result.keys:
        _report_keys(result.keys, verbose)


def _report_group(title: str, rows: list[list[str]], verbose: bool) -> None:
    say()
    if title in _HARMLESS and len(rows) > MAX_HARMLESS and not verbose:
        say(f"{title}: {len(rows):,}, which --verbose lists", bold=True)
        return
    say(f"{title}: {len(rows):,}", bold=True)
    shown = rows if verbose else rows[:MAX_ROWS]
    say_table(shown)
    if more := len(rows) - len(shown):
        say(f"  and {more} more, which --verbose lists")


def _report_keys(keys: "KeyComparison", verbose: bool) -> None:
    if keys.not_compared:
        say()
        say(f"Keys were not compared. {keys.not_compared}")
        return
    groups = {
        "Entry points removed": [[name] for name in keys.entry_points_removed],
        "Entry points moved": [[old, "->", new] for old, new in keys.entry_points_moved.items()],
        **{title: list(map(_key_row, changes)) for title, changes in keys.groups.items()},
        "Entry points added": [[name] for name in keys.entry_points_added],
        "Files that could not be read": [[path] for path in keys.unread_files],
    }
    for title, rows in groups.items():
        if rows or title in keys.groups:
            _report_group(title, rows, verbose)
    say()
    count = len(keys.entry_points_compared)
    say(f"Entry points compared: {count}. What a dependency defines was not compared.")
    say("`uptake explain FILE --framework FROM --to TO` says which changes touch your config.")


def _issue_row(issue: "ListedAdvisory") -> list[str]:
    return [issue.commit[:9], f"{issue.summary} ({issue.releases})"]


def _key_row(change: "ChangedKey") -> list[str]:
    first, *others = change.entry_points
    where = f"({first}{f' and {len(others)} more' if others else ''})"
    what = {"renamed": f"-> {change.use}", "removed": "", "added": ""}.get(
        change.change, change.summary
    )
    return [change.key, f"{what}  {where}".strip()]


def _spelling(cell: "Cell", beside: "Cell | None" = None) -> str:
    """The selecting setting or, `beside` another spelling, the first that differs from it."""
    settings = [
        setting.text for setting in cell.settings[: 1 if cell.basis == "detected" else None]
    ]
    shared = {setting.text for setting in beside.settings} if beside else set()
    text = min(settings, key=shared.__contains__, default="(no setting known)")
    text += f" and {len(settings) - 1} more" * (len(settings) > 1)
    text = "(always on)" if cell.how == "always_on" else text
    return text if cell.status == "available" else f"{text} ({cell.status})"
