"""`uptake options`."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from uptake.cli.output import say, say_json, say_table, warn, warn_held

if TYPE_CHECKING:
    from uptake.queries.option.listing import KeyListing
    from uptake.queries.option.records import KeyDeclaration, ListedKey

commands = typer.Typer()
# Up to this many keys are each told in full.
MAX_IN_FULL = 10
MAX_CELL = 40
MAX_NAMED = 4


# A flag of a framework, such as --eps-clip, is a word to look for like any other.
@commands.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
def options(
    framework: Annotated[
        str, typer.Argument(metavar="F[@VERSION]", help="Or the path of a checkout or package.")
    ],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Only keys that hold these.")
    ] = None,
    entry: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this module, script or class.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List every key of a release, with its default and its history.

    Exits with 2 if that release has not been read.
    """
    from uptake.cli.opening import reading
    from uptake.cli.targets import target_of
    from uptake.queries.instance.operations import held_among
    from uptake.queries.option.listing import list_keys

    with reading() as snapshot:
        target, text = target_of(snapshot, framework), " ".join(words or ())
        listing = list_keys(snapshot, target, text, entry, with_history=as_json or bool(text))
        warn_held(held_among(snapshot, [target]))
    if as_json:
        say_json(listing)
    elif listing.is_read:
        _report(listing, text)
    if not listing.is_read:
        name = target.framework.short_name
        warn(
            f"The keys of {listing.label} have not been read. "
            f"Run `uptake sync code --framework {name}`."
        )
        raise typer.Exit(2)


def _report(listing: "KeyListing", text: str) -> None:
    dated = f", as of {listing.as_of}" if listing.commit else ""
    matching = f" that hold “{text}”" if text else ""
    say(f"Keys of {listing.label}{matching}{dated}: {listing.total:,}", bold=True)
    if listing.assumed:
        say(listing.assumed)
    if not listing.entry_points:
        say("We found no entry point whose keys we can read, so they are unknown.")
    if text and listing.total <= MAX_IN_FULL:
        for key in listing.options:
            say()
            say(_typed(key), bold=True)
            say_table(_particulars(key))
    else:
        for number, (entry, keys) in enumerate(
            groupby(listing.options, lambda k: k.entry_points[0])
        ):
            say()
            say(entry + (", besides those above" if number and not text else ""), bold=True)
            say_table(map(_row, keys))
    if listing.former_keys:
        say()
        say(f"No longer in {listing.former_keys[0].entry_points[0]}:", bold=True)
        say_table(
            [key.key, key.release or "Default branch", key.summary] for key in listing.former_keys
        )
    if listing.in_other_releases:
        say()
        say("In other versions:", bold=True)
        say_table(
            [
                key.key,
                f"last in {key.last_release}" if key.last_release else "on the default branch",
            ]
            for key in listing.in_other_releases
        )
    say()
    if parts := list(dict.fromkeys(p for entry in listing.entry_points for p in entry.open_parts)):
        say(f"Not listed, as a dependency or a free dict defines them: {_few(parts)}.")
    if listing.unread_files:
        say(f"Not read, so keys may be missing: {_few(listing.unread_files)}.")


def _row(key: "ListedKey") -> list[str]:
    differs = any(other.default_text != key.default_text for other in key.others)
    remarks = key.remarks + ["Default differs by entry point"] * differs
    return [_typed(key), _cut(key.default_text), _cut(key.type or ""), "; ".join(remarks)]


def _particulars(key: "ListedKey") -> Iterator[list[str]]:
    declarations: list[KeyDeclaration] = [key, *key.others]
    for declared in declarations:
        yield ["In", _few(declared.entry_points)]
        typed = f" ({declared.type})" if declared.type else ""
        yield ["", "; ".join([f"Default: {declared.default_text}{typed}", *declared.remarks])]
        if declared is key or (declared.path, declared.line) != (key.path, key.line):
            yield ["", declared.url or f"{declared.path}:{declared.line}"]
    for event in key.history:
        yield [event.release or "Default branch", f"{event.summary}  {event.url or ''}"]


def _typed(key: "ListedKey") -> str:
    return "+" * key.needs_plus + key.key


def _few(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + more


def _cut(text: str) -> str:
    return text if len(text) <= MAX_CELL else f"{text[: MAX_CELL - 1]}…"
