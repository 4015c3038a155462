"""What the profiles of two releases add to the problems that their schemas show."""

from dataclasses import replace

from uptake.domain.problems import Problem, ProblemCode
from uptake.objective.binding import BoundConfig, plain_key
from uptake.objective.rulebook import Rulebook


def with_successors(
    problems: list[Problem], before: BoundConfig, target: Rulebook
) -> list[Problem]:
    """A profile keeps its own name for a key, however the framework respells it."""
    old = before.evaluation.rules
    keys = next((one.keys for one in target.entries if one.entry.name == old.entry.name), {})
    successors = {
        setting.key: "+" * key.plus + key.key
        for name, setting in before.settings.items()
        if (key := keys.get(name)) and key.key and key.text is None and not key.section
        if plain_key(setting.key) not in map(plain_key, (key.key, *key.also))
    }
    return [_with_successor(problem, successors.get(problem.key)) for problem in problems]


def _with_successor(problem: Problem, use: str | None) -> Problem:
    if problem.use or not use or problem.code not in (ProblemCode.REMOVED, ProblemCode.IGNORED):
        return problem
    code = ProblemCode.RENAMED if problem.code is ProblemCode.REMOVED else problem.code
    return replace(problem, code=code, message=f"{problem.message} `{use}` does its work.", use=use)
