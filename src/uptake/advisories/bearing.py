"""Whether an advisory bears on a release, a method or a run. None where that is not known."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from uptake.catalog.profiles.conditions import Condition, all_hold, keys_in
from uptake.catalog.profiles.values import KeyValue, Unknown
from uptake.domain.advisories import Advisory, AdvisoryKind
from uptake.domain.objective import AnswerBasis
from uptake.domain.vocabulary import Subject

# Most methods change one part of this one, and run the rest of its code.
_UNDERLYING = "grpo"


@dataclass(frozen=True)
class RunFacts:
    """`methods` says of each that is on whether that is certain. `programs` are what it runs.

    `value` and `is_typed` take a facet, a profile's name for a key, or a key as typed.
    """

    methods: dict[str, bool]
    programs: Collection[str]
    is_rl: bool | None
    value: Callable[[str], KeyValue | Unknown]
    is_typed: Callable[[str], bool]


def affects(advisory: Advisory, tag: str | None, commits: Collection[str] = ()) -> bool:
    """With no `tag`, the default branch. `commits` are those that a copy is known to hold."""
    if advisory.kind is AdvisoryKind.REGRESSION:
        has_it = tag is None or tag in advisory.affected or advisory.commit in commits
        is_cured = advisory.fixed_by in commits or (tag is None and advisory.fixed_by is not None)
        return has_it and not is_cured
    is_lacked = tag in advisory.affected if tag else advisory.branch_lacks
    return is_lacked and advisory.commit not in commits


def is_shared_with(advisory: Advisory, subject: Subject, programs: Collection[str]) -> bool:
    """Whether a method may run its code, although that is not the method's own."""
    if advisory.methods and not (subject is Subject.RL and _UNDERLYING in advisory.methods):
        return False
    in_program = _method_runs(advisory.trainers, tuple(programs)) if advisory.trainers else None
    return subject is not Subject.PREFERENCE if in_program is None else in_program


def applies(advisory: Advisory, run: RunFacts) -> bool | None:
    if any(map(run.is_typed, advisory.unset)):
        return False
    verdicts = [_runs(advisory.trainers, run.programs)] if advisory.trainers else []
    if advisory.methods:
        on = (run.methods[slug] or None for slug in advisory.methods if slug in run.methods)
        verdicts.append(_any(on))
    elif verdicts != [True]:
        verdicts.append(run.is_rl)
    if advisory.when:
        verdicts.append(_any(_holds(conditions, run) for conditions in conditions_of(advisory)))
    if False in verdicts:
        return False
    has_doubt = advisory.only or not advisory.start_is_known
    return None if None in verdicts or has_doubt or advisory.basis is AnswerBasis.DETECTED else True


def conditions_of(advisory: Advisory) -> list[dict[str, Condition]]:
    return [
        {name: Condition.parse(written) for name, written in table.items()}
        for table in advisory.when
    ]


def _holds(conditions: dict[str, Condition], run: RunFacts) -> bool | None:
    return all_hold(conditions, {name: run.value(name) for name in keys_in(conditions)})


def _runs(trainers: Collection[str], programs: Collection[str]) -> bool | None:
    """A run that names no class may still use one, and likewise a script."""
    names = [_dotted(program) for program in programs]
    patterns = [_dotted(trainer) for trainer in trainers]
    if any(fnmatchcase(f".{name}", f"*.{pattern}") for name in names for pattern in patterns):
        return True
    return False if set(map(_is_class, patterns)) <= set(map(_is_class, names)) else None


# A method's page asks this of every advisory. A user's own programs are not kept.
_method_runs = lru_cache(4096)(_runs)


def _dotted(name: str) -> str:
    return name.removesuffix(".py").replace("/", ".")


def _is_class(name: str) -> bool:
    return name.rstrip("*").endswith("Trainer")


def _any(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return True if True in found else None if None in found else False
