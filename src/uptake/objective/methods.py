"""Which methods a run turns on: those that take effect, not those that its keys are named for."""

from collections.abc import Mapping

from uptake.catalog.entries import MethodEntry
from uptake.catalog.profiles.conditions import all_hold
from uptake.catalog.profiles.format import Rule
from uptake.domain.objective import in_rule_facets
from uptake.objective.evaluation import Evaluation


def methods_on(evaluation: Evaluation, methods: Mapping[str, MethodEntry]) -> dict[str, list[Rule]]:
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
