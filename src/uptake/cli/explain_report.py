"""The answer of `uptake explain`, for a person to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from uptake.cli.output import say, say_table
from uptake.queries.explain.records import (
    Explanation,
    KeyNotice,
    MethodInUse,
    Migration,
    Moved,
    Unread,
)
from uptake.queries.framework.compare import Side
from uptake.queries.implementation.fixes import Fix

T = TypeVar("T")
Rows = Iterator[list[str]]


def report(answer: Explanation) -> None:
    say(f"{_dated(answer.source)}, read as {answer.syntax}. Settings: {answer.settings_read}")
    _section("Turned on", answer.methods, _method_rows, always=True)
    _section("On by default", answer.on_by_default, _method_rows)
    _section("Keys to look at", answer.keys, _key_rows)
    _section("Could not be read", [each for each in answer.unread if each.matters], _unread_rows)
    if answer.on_by_default and any(each.matters for each in answer.unread):
        say("  What could not be read may turn off a default.")
    if others := sum(not each.matters for each in answer.unread):
        say()
        say(f"Values not worked out that bear on no method: {others}. --json lists them.")
    if answer.to:
        _report_move(answer.to)


def _report_move(move: Migration) -> None:
    say()
    say(f"Moving to {_dated(move.target)}")
    _section("Kept", move.kept, _moved_rows, always=True)
    _section("Lost", move.lost, _moved_rows, always=True)
    _section("We cannot tell", move.undecided, _moved_rows)
    _section("Added by default", move.added_by_default, _method_rows)
    _section("Keys to change", move.keys, _key_rows)


def _section(
    title: str, items: Sequence[T], rows_of: Callable[[T], Rows], always: bool = False
) -> None:
    if items or always:
        say()
        say(f"{title}: {len(items)}", bold=True)
        say_table(row for each in items for row in rows_of(each))


def _method_rows(method: MethodInUse) -> Rows:
    lines = [f"{each.text}{_at(each.line)}" for each in method.turned_on_by]
    lines = lines or [each.text for each in method.settings[:1]]
    lines += [f"Not certain. {method.doubt}"] if method.doubt else []
    lines += [
        f"Changed in {each.release or 'no release yet'}: {each.sentence}"
        for each in method.setting_changes
        if each.kind == "default_changed"
    ]
    lines += _fix_lines(method.fixes)
    if method.fixes:
        lowest = method.lowest_release_with_all_fixes or "none yet"
        lines.append(f"Lowest release with all known fixes: {lowest}. Detected, not reviewed.")
    return _under(method.name, lines)


def _moved_rows(method: Moved) -> Rows:
    lines = [each.text for each in method.settings[:1]]
    lines += [method.note] if method.note else []
    lines += [] if method.settings else [each.url for each in method.evidence]
    lines += [f"Note: {each.note}" for each in method.differences]
    name = method.name + (" (a default)" if method.was_default else "")
    return _under(name, [*lines, *_fix_lines(method.fixes)])


def _key_rows(key: KeyNotice) -> Rows:
    lines = [f"{key.text}{_at(key.line)}", f"{key.name}: {key.note}" if key.name else key.note]
    return _under(key.problem, lines + ([f"Use: {key.use}"] if key.use else []))


def _unread_rows(unread: Unread) -> Rows:
    return _under(f"line {unread.line}" if unread.line else "", [unread.text, unread.reason])


def _fix_lines(fixes: Iterable[Fix]) -> list[str]:
    return [
        f"Lacks fix: {fix.title} ({fix.commit[:9]}, {fix.first_release or 'in no release'})"
        for fix in fixes
    ]


def _under(label: str, lines: list[str]) -> Rows:
    return (["" if index else label, line] for index, line in enumerate(lines or [""]))


def _at(line: int | None) -> str:
    return f"  (line {line})" if line else ""


def _dated(side: Side) -> str:
    return f"{side.label} ({f'as of {side.as_of}' if side.as_of else 'not read'})"
