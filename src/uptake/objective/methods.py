"""Which methods a run turns on: those that take effect, not those that its keys are named for."""

from collections.abc import Mapping

from uptake.catalog.entries import MethodEntry
from uptake.catalog.profiles.conditions import all_hold
from uptake.catalog.profiles.format import ProfileRule
from uptake.domain.objective import Objective, in_rule_facets, same_value
from uptake.objective.causes import cause_of
from uptake.objective.evaluation import Evaluation
from uptake.objective.rulebook import Rulebook


def methods_on(
    evaluation: Evaluation, methods: Mapping[str, MethodEntry]
) -> dict[str, list[ProfileRule]]:
    """By slug, the rules that make it so, the one that selects it first."""
    facets = in_rule_facets(evaluation.objective)
    on = {slug: [rule] for slug, rule in evaluation.switched_on.items() if slug in methods}
    # Those with parts come last, when their parts are known.
    for slug, method in sorted(methods.items(), key=lambda pair: bool(pair[1].uses)):
        is_computed = method.computes and all_hold(method.computes, facets)
        is_lacked = slug in evaluation.rules.lacked_methods
        if is_computed and not is_lacked and all(part in on for part in method.uses):
            rules = (evaluation.deciders.get(facet) for facet in method.computes)
            on.setdefault(slug, list(filter(None, rules)))
    return on


def selecting_keys(
    evaluation: Evaluation, slug: str, method: MethodEntry, of_all_facets: bool = False
) -> list[str]:
    """The keys that turn on a method that is on. None do where it is built in."""
    if rule := evaluation.switched_on.get(slug):
        return [name for name in rule.when if evaluation.rules.keys[name].fixed is None]
    facets = list(method.computes)[: None if of_all_facets else 1]
    causes = filter(None, (cause_of(evaluation, facet) for facet in facets))
    return list(dict.fromkeys(name for cause in causes for name in cause.keys))


def is_kept_in_effect(method: MethodEntry, before: Objective, after: Objective) -> bool:
    """Of a method that the source has only by name, such as a variant of it."""
    old, new = in_rule_facets(before), in_rule_facets(after)
    if not method.facets or (method.computes and all_hold(method.computes, old)):
        return False
    return all(
        name in old.keys() & new and old[name] != "other" and same_value(old[name], new[name])
        for name in method.facets
    )


def described_methods(rulebook: Rulebook, methods: Mapping[str, MethodEntry]) -> set[str]:
    """Those of which the profile has the last word: with no route in it, they are not there."""
    named = {slug for rules in rulebook.entries for rule in rules.rules for slug in rule.turns_on}
    named |= {slug for lack in rulebook.lacks for slug in lack.methods}
    return {
        slug
        for slug, method in methods.items()
        if slug in named or method.computes or method.often_unnamed
    }
