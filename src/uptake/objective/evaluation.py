"""Apply an entry point's rules to the values of its keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from uptake.catalog.profiles.conditions import all_hold
from uptake.catalog.profiles.format import UNREAD, KeyConstraint, ProfileRule
from uptake.catalog.profiles.formulas import KeyReference, Operation, compute
from uptake.catalog.profiles.values import UNKNOWN, KeyValue, KeyValues, Unknown, WrittenValue
from uptake.domain.objective import Objective, in_effect
from uptake.objective.rulebook import EntryRules

# What a config sets, by the profile's name for each key.
Assignment = Mapping[str, WrittenValue | Unknown]


@dataclass(frozen=True)
class Evaluation:
    """`deciders` has the rule that gives each facet, or that keeps it from being known."""

    rules: EntryRules
    typed: Assignment
    values: KeyValues
    given: Objective
    deciders: dict[str, ProfileRule]
    has_unseen_keys: bool

    @cached_property
    def objective(self) -> Objective:
        return in_effect(self.given)

    @cached_property
    def switched_on(self) -> dict[str, ProfileRule]:
        """The methods that rules name, each with the first rule that turns it on."""
        named = (rule for rule in reversed(self.rules.rules) if rule.turns_on)
        return {
            slug: rule
            for rule in named
            if all_hold(rule.when, self.values)
            for slug in rule.turns_on
        }

    @cached_property
    def check_values(self) -> KeyValues:
        """To a check, a key that has no default and is not typed is not set."""
        if self.has_unseen_keys:
            return self.values
        unset = (n for n, value in self.values.items() if value is UNKNOWN and n not in self.typed)
        return {**self.values, **dict.fromkeys(unset)}

    @cached_property
    def failed_checks(self) -> list[KeyConstraint]:
        """Short of an error, a default is the framework's business and not the user's mistake."""
        values = self.check_values
        return [
            check
            for check in self.rules.checks
            if (check.severity == "error" or self.is_typed(check.key))
            and all_hold(check.when, values)
            and (not check.needs or all_hold(check.needs, values) is False)
        ]

    def is_typed(self, name: str) -> bool:
        return any(key in self.typed for key in (name, *self.rules.sections.get(name, ())))


def evaluate(rules: EntryRules, typed: Assignment, has_unseen_keys: bool = False) -> Evaluation:
    """The first rule that applies gives a facet. `has_unseen_keys` puts every default in doubt."""
    values = resolve(rules, typed, has_unseen_keys)
    given: Objective = {}
    deciders: dict[str, ProfileRule] = {}
    for rule in rules.rules:
        if rule.gives.keys() <= deciders.keys() or (holds := all_hold(rule.when, values)) is False:
            continue
        for facet, outcome in rule.outcomes.items():
            if facet not in deciders:
                deciders[facet] = rule
                is_formula = isinstance(outcome, KeyReference | Operation)
                value = compute(outcome, values) if is_formula else outcome  # type: ignore[arg-type]
                if holds and value is not UNKNOWN and value != UNREAD:
                    given[facet] = value  # type: ignore[assignment]
    return Evaluation(rules, typed, values, given, deciders, has_unseen_keys)


def resolve(
    rules: EntryRules, typed: Assignment, has_unseen_keys: bool = False
) -> dict[str, KeyValue | Unknown]:
    values = dict(rules.defaults)
    if has_unseen_keys:
        values |= {name: UNKNOWN for name, key in rules.keys.items() if key.fixed is None}
    for name, written in typed.items():
        values[name] = written if written is UNKNOWN else rules.value(name, written)
    for name, children in rules.sections.items():
        if name not in typed and any(child in typed for child in children):
            values[name] = True
    for name, other in rules.fallbacks.items():
        is_left_out = name not in typed and not has_unseen_keys and values[name] is UNKNOWN
        if values[name] is None or is_left_out:
            values[name] = values.get(other, UNKNOWN)
    return values
