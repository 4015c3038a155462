"""Find the entry point that a config runs, and the profile's name for each key that it sets."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from uptake.catalog.profiles.conditions import all_hold
from uptake.catalog.profiles.values import UNKNOWN, Unknown, WrittenValue, scalar
from uptake.configs.records import (
    GapKind,
    GivenSetting,
    IncludeKind,
    Notation,
    ProgramKind,
    Reading,
)
from uptake.domain.objective import Objective
from uptake.objective.evaluation import Evaluation, evaluate
from uptake.objective.rulebook import EntryRules, Rulebook

MAX_CONDITIONS = 100


@dataclass(frozen=True)
class BoundConfig:
    """`evaluation` takes the last value of each key, and `branches` the others that may apply.

    `is_assumed` where the config runs a program that the profile does not name.
    `unopened` name what may set any key, so no default is relied on: a config file, or the
    arguments that we could not work out, where no others bear on the objective.
    """

    settings: dict[str, GivenSetting]
    evaluation: Evaluation
    branches: list[Evaluation]
    is_assumed: bool
    unopened: list[str]

    @property
    def objective(self) -> Objective:
        """The facets on which all branches agree."""
        return {
            facet: value
            for facet, value in self.evaluation.objective.items()
            if all(branch.objective.get(facet, UNKNOWN) == value for branch in self.branches)
        }


def bind(rulebook: Rulebook, reading: Reading) -> BoundConfig | None:
    """None where the config runs something that the profile does not cover, such as SFT."""
    names = _program_names(reading)
    matches = {rules: matching(names, rules.entry.matches) for rules in rulebook.entries}
    is_named = any(matches.values())
    if not is_named and matching(names, rulebook.anchored.profile.unread_entries):
        return None
    candidates = []
    for rules, count in matches.items():
        bound = _bound(rules, reading, is_assumed=bool(names) and not is_named)
        fits = all_hold(rules.entry.when, bound.evaluation.values)
        by_file = matching([reading.file], rules.entry.matches)
        # Other programs have a section's bare keys too, so only a name selects it.
        is_recognised = bound.settings and (by_file or not rules.entry.section)
        if fits is not False and (count if is_named else is_recognised):
            candidates.append(((bool(fits), count, by_file, len(bound.settings)), bound))
    return max(candidates, key=lambda pair: pair[0])[1] if candidates else None


def other_mode(rulebook: Rulebook, reading: Reading) -> str | None:
    """For a config that does not bind: the setting by which a profiled program runs other code."""
    for rules in rulebook.entries:
        if matching(_program_names(reading), rules.entry.matches):
            for name, condition in rules.entry.when.items():
                return f"{rules.keys[name].key} {condition.examples[0]}"
    return None


def _program_names(reading: Reading) -> list[str]:
    programs = [program for program in reading.programs if program.kind is not ProgramKind.FUNCTION]
    return [
        name for program in programs for name in (program.name, f"{program.module}.{program.name}")
    ]


def plain_key(key: str) -> str:
    """A flag and a field of one name are one key."""
    return key.lstrip("-").replace("-", "_")


def _bound(rules: EntryRules, reading: Reading, is_assumed: bool) -> BoundConfig:
    unopened = [
        include.name
        for include in reading.includes
        if include.path is None
        and include.kind is not IncludeKind.SCRIPT
        and not matching([include.name], rules.entry.base)
    ]
    functions = [
        GivenSetting(program.name, "true", program.line, program.file, Notation.ARGUMENT)
        for program in reading.programs
        if program.kind is ProgramKind.FUNCTION
    ]
    given = [*functions, *reading.call_arguments, *reading.settings]
    settings, typed = _assign(rules, given)
    if not settings.keys() - rules.entry.when.keys():
        unopened += [gap.text for gap in reading.gaps if gap.kind is GapKind.MORE_ARGUMENTS]
    conditional = [setting for setting in given if setting.is_conditional]
    assignments = (
        [
            _assign(rules, [s for s in given if s.is_one_of_several or not s.is_conditional])[1],
            *(typed | _assign(rules, [setting])[1] for setting in conditional[:MAX_CONDITIONS]),
        ]
        if conditional
        else []
    )
    branches = [evaluate(rules, other, bool(unopened)) for other in assignments if other != typed]
    evaluation = evaluate(rules, typed, bool(unopened))
    return BoundConfig(settings, evaluation, branches, is_assumed, unopened)


def _assign(
    rules: EntryRules, given: list[GivenSetting]
) -> tuple[dict[str, GivenSetting], dict[str, WrittenValue | Unknown]]:
    names: dict[str, list[str]] = {}
    for name, key in rules.keys.items():
        for spelling in filter(None, (key.key, *key.also)):
            names.setdefault(plain_key(spelling), []).append(name)
    patterns = [spelling for spelling in names if "*" in spelling]
    settings: dict[str, GivenSetting] = {}
    typed: dict[str, WrittenValue | Unknown] = {}
    for setting in given:
        path, value = plain_key(setting.key), setting.value
        if setting.notation is Notation.FLAG and not value:
            is_negated = path not in names and path.startswith("no_")
            path, value = (path[3:], "false") if is_negated else (path, "true")
        if setting.prefix == "~" or scalar(value) is None:
            for name in [n for n in settings if plain_key(settings[n].key).startswith(f"{path}.")]:
                del settings[name], typed[name]
        spellings = [path, *(pattern for pattern in patterns if fnmatchcase(path, pattern))]
        for name in dict.fromkeys(
            name for spelling in spellings for name in names.get(spelling, ())
        ):
            earlier = typed.get(name)
            is_added = setting.is_in_list and isinstance(earlier, str)
            value = "null" if setting.prefix == "~" else f"{earlier} {value}" if is_added else value
            settings[name], typed[name] = setting, value if setting.is_known else UNKNOWN
        parts = path.split(".")
        for depth in range(1, len(parts)):
            for name in names.get(".".join(parts[:depth]), ()):
                if rules.keys[name].section:
                    settings[name], typed[name] = setting, True
    return settings, typed


def matching(names: Iterable[str], patterns: tuple[str, ...]) -> int:
    """A pattern matches a whole name, or the end of a path."""
    return sum(
        any(fnmatchcase(name, p) or fnmatchcase(name, f"*/{p}") for p in patterns) for name in names
    )
