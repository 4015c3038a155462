"""`uptake explain` as a gate: which problems count, and one line for each."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import TypeVar

from uptake.cli.output import say
from uptake.domain.errors import InputError
from uptake.domain.problems import Severity
from uptake.queries.explain.records import Assessment, ConfigProblem, Explanation

A = TypeVar("A", bound=Assessment)
_ACCEPTING_COMMENT = re.compile(r"#[ \t]*uptake:[ \t]*accept[ \t]+([^#\n]+)")
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_GITHUB_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_GITHUB_PROPERTY = _GITHUB_MESSAGE | {":": "%3A", ",": "%2C"}


def with_accepted(answer: Explanation, text: str, patterns: Sequence[str]) -> Explanation:
    """A problem that `patterns` or a comment in `text` accepts becomes a note."""
    commented = [word for words in _ACCEPTING_COMMENT.findall(text) for word in words.split()]
    accepted = [*patterns, *commented]
    move = _accepting(answer.to, accepted) if answer.to else None
    return _accepting(answer, accepted).model_copy(update={"to": move})


def _accepting(assessed: A, patterns: list[str]) -> A:
    def is_accepted(problem: ConfigProblem) -> bool:
        keys = (problem.key, problem.key.lstrip("-"))
        names = [*keys, *(f"{problem.code}:{key}" for key in keys)]
        return any(fnmatchcase(name, pattern.lstrip("+")) for name in names for pattern in patterns)

    notes = [
        problem.model_copy(
            update={"severity": Severity.NOTE, "message": f"Accepted. {problem.message}"}
        )
        for problem in filter(is_accepted, assessed.problems)
    ]
    others = [problem for problem in assessed.problems if not is_accepted(problem)]
    return assessed.model_copy(update={"problems": others + notes})


def gated_problems(answer: Explanation) -> list[ConfigProblem]:
    """Those of the input itself. A move to another framework assesses a config that we wrote."""
    problems = list(answer.problems)
    if answer.to and answer.to.target.framework == answer.source.framework:
        known = {
            (problem.code, problem.severity, problem.key, problem.line) for problem in problems
        }
        problems += [
            problem.model_copy(
                update={"message": f"In {answer.to.target.label}: {problem.message}"}
            )
            for problem in answer.to.problems
            if (problem.code, problem.severity, problem.key, problem.line) not in known
        ]
    return sorted(problems, key=lambda problem: list(Severity).index(problem.severity))


def say_problem_lines(answer: Explanation, for_github: bool) -> None:
    for problem in gated_problems(answer):
        is_said = not problem.use or problem.use in problem.message
        message = problem.message + ("" if is_said else f" Use: {problem.use}")
        file = problem.file or answer.file
        _say_located(
            file, problem.line, problem.severity, f"{message} [{problem.code}]", for_github
        )
    say(f"{answer.file}: {answer.source.label}. {' '.join(_coverage(answer))}")


def _coverage(answer: Explanation) -> Iterator[str]:
    yield from filter(None, (answer.source.assumed, answer.checked))
    for part in answer.not_checked:
        more = f" and {len(part.names) - 1} more" if part.names[1:] else ""
        yield f"Not checked: {''.join(part.names[:1])}{more}. {part.reason}"


def say_unreadable(file: str, error: InputError, for_github: bool) -> None:
    named = re.search(r"\bline (\d{1,9})", str(error), re.IGNORECASE)
    _say_located(file, int(named[1]) if named else None, Severity.ERROR, str(error), for_github)


def _say_located(
    file: str, line: int | None, severity: Severity, message: str, for_github: bool
) -> None:
    """As a compiler would, or as a workflow command of GitHub Actions."""
    if for_github:
        place = f"file={file.translate(str.maketrans(_GITHUB_PROPERTY))},line={line or 1}"
        escaped = message.translate(str.maketrans(_GITHUB_MESSAGE))
        say(f"::{_GITHUB_LEVELS[severity]} {place}::{escaped}")
    else:
        say(f"{file}:{line or 1}: {severity}: {' '.join(message.split())}")
