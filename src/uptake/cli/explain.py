"""`uptake explain`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from uptake.cli.output import say, warn_held
from uptake.cli.reading_files import read_included, read_text
from uptake.domain.errors import InputError
from uptake.domain.problems import Severity
from uptake.domain.vocabulary import Syntax

if TYPE_CHECKING:
    from uptake.queries.explain.records import Explanation

commands = typer.Typer()


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class ProblemFormat(StrEnum):
    REPORT = "report"
    LINES = "lines"
    GITHUB = "github"


@dataclass(frozen=True)
class _ExplainOptions:
    files: list[str]
    framework: str | None
    env_file: str | None
    to: str | None
    syntax: Syntax | None
    follows: bool
    accepted: list[str]


@commands.command()
def explain(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Launch scripts or configs; - is standard input."),
    ],
    framework: Annotated[
        str | None,
        typer.Option(
            metavar="F[@VERSION]",
            help="What they are run with, or its path. Default: by the entry point.",
        ),
    ] = None,
    env: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Take the version from pip freeze, requirements or uv.lock."
        ),
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="G[@VERSION]", help="What they are to move to.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Open the files that they include.")
    ] = False,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(case_sensitive=False, help="Exit 1 on such a problem, or worse."),
    ] = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="[CODE:]KEY", help="Make a known problem a note. May be repeated."),
    ] = None,
    problem_format: Annotated[
        ProblemFormat | None,
        typer.Option("--format", help="Default: report, or with --fail-on, file:line lines."),
    ] = None,
    syntax: Annotated[
        Syntax | None,
        typer.Option(case_sensitive=False, help="Default: by the file's name, or its content."),
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Add the evidence, and all notes and issues.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Say what a launch script or config computes, and what is wrong with it. It is never run."""
    from uptake.cli.explain_gate import gated_problems

    request = _ExplainOptions(
        list(dict.fromkeys(files)), framework, env, to, syntax, follow, accept or []
    )
    results = dict(_explained(request))
    answers = [result for result in results.values() if not isinstance(result, InputError)]
    if as_json:
        _say_json(results, is_list=len(files) > 1)
    else:
        default = ProblemFormat.LINES if fail_on else ProblemFormat.REPORT
        _say_results(results, problem_format or default, verbose)
    if len(answers) < len(results):
        raise typer.Exit(2)
    severities = {problem.severity for answer in answers for problem in gated_problems(answer)}
    if fail_on and any(severity.is_at_least(Severity(fail_on)) for severity in severities):
        raise typer.Exit(1)


def _explained(request: _ExplainOptions) -> Iterator[tuple[str, "Explanation | InputError"]]:
    """Of several files, one that cannot be read does not stop the others."""
    from uptake.cli.explain_gate import with_accepted
    from uptake.cli.opening import reading
    from uptake.cli.targets import inferred_target, target_of
    from uptake.queries.explain.answer import explain_reading
    from uptake.queries.explain.inputs import ConfigInput
    from uptake.queries.framework.inference import telling_entry_points
    from uptake.queries.framework.targets import Target
    from uptake.queries.instance.operations import held_among

    open_file = cache(read_included) if request.follows else None
    with reading() as snapshot:

        @cache
        def source_of(entry_points: tuple[str, ...]) -> Target:
            source = inferred_target(snapshot, request.framework, entry_points, request.env_file)
            warn_held(held_among(snapshot, [source, target or source]))
            return source

        target = target_of(snapshot, request.to) if request.to else None
        named = source_of(()) if request.framework else None
        for file in request.files:
            try:
                config = ConfigInput.read(read_text(file), file, request.syntax, open_file)
                source = named or source_of(telling_entry_points(snapshot, config.reading))
                answer = explain_reading(snapshot, config.text, config.reading, source, target)
                yield file, with_accepted(answer, config.text, request.accepted)
            except InputError as error:
                if len(request.files) == 1:
                    raise
                yield file, error


def _say_json(results: dict[str, "Explanation | InputError"], is_list: bool) -> None:
    records = [
        {"file": file, "error": str(result)}
        if isinstance(result, InputError)
        else result.model_dump(mode="json")
        for file, result in results.items()
    ]
    typer.echo(json.dumps(records if is_list else records[0], indent=2))


def _say_results(
    results: dict[str, "Explanation | InputError"], problem_format: ProblemFormat, verbose: bool
) -> None:
    from uptake.cli.explain_gate import say_problem_lines, say_unreadable
    from uptake.cli.explain_report import report

    for_github = problem_format is ProblemFormat.GITHUB
    for file, result in results.items():
        if isinstance(result, InputError):
            say_unreadable(file, result, for_github)
        elif problem_format is not ProblemFormat.REPORT:
            say_problem_lines(result, for_github)
        elif len(results) == 1:
            report(result, verbose)
        else:
            say(f"== {file}", bold=True)
            # With no file of its own, each place in the report names its file.
            report(result.model_copy(update={"file": ""}), verbose)
            say()
