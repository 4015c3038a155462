"""The answer of `uptake explain`, for a person to read."""

from collections.abc import Iterable, Iterator

from uptake.cli.advisory_report import advisory_rows
from uptake.cli.output import say, say_table
from uptake.queries.explain.records import (
    Assessment,
    ConfigProblem,
    DecidedFacet,
    Explanation,
    MethodInUse,
    Migration,
    Moved,
    RunAdvisory,
    Written,
)
from uptake.queries.framework.compare import Side
from uptake.queries.plain_text import counted

MAX_NAMES = 5
MAX_NOTES = 3
MAX_ADVISORIES = 5
Rows = Iterator[list[str]]


def report(answer: Explanation, verbose: bool = False) -> None:
    say(f"{_dated(answer.source)}{f', {answer.entry}' if answer.entry else ''}")
    _say_lines([answer.source.assumed])
    if answer.facets:
        _heading(f"This run computes ({answer.basis.words.lower()})")
        say_table(_facet_rows(answer, verbose))
    _say_lines(answer.caveats)
    _heading(f"Methods: {', '.join(map(_name, answer.methods)) or 'none turned on'}")
    if answer.on_by_default:
        say(f"  On by default: {', '.join(map(_name, answer.on_by_default))}")
    methods = (*answer.methods, *answer.on_by_default)
    say_table(row for method in methods for row in _method_rows(method, answer.file, verbose))
    _report_problems(answer, answer.file, verbose)
    _report_advisories(
        "Known issues of this run", answer.known_issues, verbose, answer.issues_looked_at
    )
    if unread := answer.unread if verbose else answer.unread_that_matter:
        _heading(f"Could not be read: {len(unread)}")
        say_table([f"line {part.line or '?'}", f"{part.text}: {part.reason}"] for part in unread)
    if answer.to:
        _report_move(answer, answer.to, verbose)


def _report_move(answer: Explanation, move: Migration, verbose: bool) -> None:
    stays = move.target.framework == answer.source.framework
    _heading(f"Moving to {_dated(move.target)}")
    _say_lines([move.target.assumed, *(move.caveats if not stays or not answer.caveats else ())])
    if stays or move.problems:
        _report_problems(move, answer.file, verbose)
    for title, advisories in (
        ("Cures", move.cures),
        ("Brings in", move.brings_in),
        ("Changes its results", move.changes_results),
    ):
        # What it cures was listed above.
        _report_advisories(title, advisories, verbose, is_brief=advisories is move.cures)
    if move.differences:
        _heading(f"Computes otherwise: {len(move.differences)}")
        say_table([difference.title, difference.note] for difference in move.differences)
    elif move.objective and answer.objective:
        _heading("It computes the same, in every part that is known.")
    for title, methods in (("Lost", move.lost), ("We cannot tell", move.undecided)):
        if methods:
            _heading(f"{title}: {len(methods)}")
            say_table(row for method in methods for row in _moved_rows(method))
    if move.kept:
        _heading(f"Kept: {', '.join(method.name for method in move.kept)}")
        say_table(row for method in move.kept if method.note for row in _moved_rows(method))
    if move.added_by_default:
        say(f"  Added: {', '.join(map(_name, move.added_by_default))}")
    if move.config and (verbose or move.differences or not stays):
        _heading(f"Your objective, written for {move.target.label}")
        for line in move.config.split("\n"):
            say(line)
    if move.respelt and verbose:
        _heading("Your config, with the new spellings")
        for line in move.respelt.split("\n"):
            say(line)


def _report_problems(assessed: Assessment, file: str, verbose: bool) -> None:
    problems = assessed.config_problems
    notes = [problem for problem in problems if problem.severity == "note"]
    noted = f", and {counted(len(notes), 'note')}" * bool(notes)
    _heading(f"Problems: {len(problems) - len(notes) or 'none found'}{noted}")
    folded = notes if len(notes) > MAX_NOTES and not verbose else []
    shown = (problem for problem in problems if not (folded and problem.severity == "note"))
    rows = [row for problem in shown for row in _problem_rows(problem, file, verbose)]
    say_table([*rows, ["note", "", _notes_line(folded)]] if folded else rows)
    _say_lines([assessed.checked])
    for part in assessed.not_checked:
        names = part.names if verbose else part.names[:MAX_NAMES]
        more = f" and {left} more" if (left := len(part.names) - len(names)) else ""
        say(f"  Not checked: {', '.join(names)}{more}. {part.reason}")


def _notes_line(notes: list[ConfigProblem]) -> str:
    changed = sum(note.code == "default_changed" for note in notes)
    what = "changed defaults" if changed == len(notes) else "notes"
    return f"{len(notes)} {what}, which --verbose lists"


def _report_advisories(
    title: str,
    advisories: list[RunAdvisory],
    verbose: bool,
    looked_at: str = "",
    is_brief: bool = False,
) -> None:
    if not (advisories or looked_at):
        return
    certain = [advisory for advisory in advisories if advisory.is_certain]
    possible = [advisory for advisory in advisories if not advisory.is_certain]
    counts = (str(len(certain)) * bool(certain), f"{len(possible)} that may apply" * bool(possible))
    _heading(f"{title}: {', and '.join(filter(None, counts)) or 'none'}")
    if verbose or not is_brief:
        # Those that may apply get only the room that the certain ones leave.
        room = min(MAX_NOTES, max(MAX_ADVISORIES - len(certain), 0))
        rest = "which --verbose lists"
        say_table(
            [
                *advisory_rows("applies", certain, None if verbose else MAX_ADVISORIES, rest),
                *advisory_rows("may apply", possible, None if verbose else room, rest),
            ]
        )
    _say_lines([looked_at])


def _facet_rows(answer: Explanation, verbose: bool) -> Rows:
    """What the run does without is one row, unless the input asked for that."""
    idle = [] if verbose else [facet for facet in answer.facets if facet.is_idle]
    for facet in answer.facets:
        if facet not in idle:
            yield [facet.title, facet.words, _cause(facet, answer.file)]
            yield from (["", "", place.url] for place in facet.evidence if verbose)
    if idle:
        yield ["Off by default", "", ", ".join(facet.title for facet in idle)]
    if answer.unknown_facets:
        yield ["Not known", "", ", ".join(answer.unknown_facets)]


def _cause(facet: DecidedFacet, file: str) -> str:
    typed = ", ".join(_written(setting, file) for setting in facet.decided_by[:2])
    cause = typed or (f"default {facet.defaults[0]}" if facet.defaults else "built in")
    return cause + (f"; true of {facet.true_of}, and changed since" if facet.true_of else "")


def _method_rows(method: MethodInUse, file: str, verbose: bool) -> Rows:
    is_shown = verbose or method.basis == "detected"
    lines = [_written(setting, file) for setting in method.turned_on_by] if is_shown else []
    lines += [f"Not certain. {method.doubt}"] if method.doubt else []
    return _under(method.name, lines)


def _moved_rows(method: Moved) -> Rows:
    lines = [method.note, *(setting.text for setting in method.settings[:1])]
    lines += [f"Note: {difference.note}" for difference in method.differences]
    return _under(method.name + (" (a default)" if method.was_default else ""), lines)


def _problem_rows(problem: ConfigProblem, file: str, verbose: bool) -> Rows:
    is_named = problem.key.lstrip("-") in problem.message
    lines = [problem.message if is_named else f"`{problem.key}`: {problem.message}"]
    lines += [f"Use: {problem.use}"] if problem.use and problem.use not in problem.message else []
    lines += [place.url or f"{place.path}:{place.line}" for place in problem.evidence if verbose]
    place = _at(problem.file, problem.line, file)
    for index, line in enumerate(lines):
        yield ["", "", line] if index else [problem.severity, place, line]


def _name(method: MethodInUse) -> str:
    return method.name + (" (not certain)" if method.doubt else "")


def _written(setting: Written, file: str) -> str:
    place = _at(setting.file, setting.line, file)
    return f"{setting.text} ({place})" if place else setting.text


def _at(file: str, line: int | None, main_file: str) -> str:
    if not line:
        return ""
    return f"line {line}" if file in ("", main_file) else f"{file}:{line}"


def _under(label: str, lines: list[str]) -> Rows:
    return (["" if index else label, line] for index, line in enumerate(lines))


def _heading(text: str) -> None:
    say()
    say(text, bold=True)


def _say_lines(lines: Iterable[str | None]) -> None:
    for line in filter(None, lines):
        say(f"  {line}")


def _dated(side: Side) -> str:
    return f"{side.label} ({f'as of {side.as_of}' if side.as_of else 'not read'})"
