"""What a profile adds to the problems that the schemas show: the successors of lost keys."""

from dataclasses import replace

from uptake.configs.records import Reading
from uptake.domain.problems import Problem, ProblemCode
from uptake.domain.schema import EntryPoint
from uptake.objective.binding import bind, plain_key
from uptake.objective.rulebook import Rulebook

_GONE = (ProblemCode.REMOVED, ProblemCode.IGNORED)


def with_successors(
    problems: list[Problem], reading: Reading, entry: EntryPoint | None, rulebook: Rulebook | None
) -> list[Problem]:
    if not rulebook or not any(problem.code in _GONE and not problem.use for problem in problems):
        return problems
    profile = rulebook.anchored.profile
    successors = {
        plain_key(old): new for old, new in profile.successors.items() if entry and entry.key(new)
    }
    if bound := bind(rulebook, reading):
        # A profile keeps its own name for a key, however the framework respells it.
        rules = bound.evaluation.rules
        successors |= {
            plain_key(spelling): "+" * key.plus + key.key
            for name, key in rules.keys.items()
            if key.key and key.text is None and not key.section
            for old in profile.keys[name]
            if not old.entries or rules.entry.name in old.entries
            for spelling in (old.key, *old.also)
            if plain_key(spelling) not in map(plain_key, (key.key, *key.also))
        }
    return [
        _with_successor(problem, successors.get(plain_key(problem.key))) for problem in problems
    ]


def _with_successor(problem: Problem, use: str | None) -> Problem:
    if problem.use or not use or problem.code not in _GONE:
        return problem
    use = use if problem.key.startswith("--") else use.removeprefix("--")
    code = ProblemCode.RENAMED if problem.code is ProblemCode.REMOVED else problem.code
    return replace(problem, code=code, message=f"{problem.message} `{use}` does its work.", use=use)
