"""Why a facet has its value: the rule, and the keys that made it apply."""

from dataclasses import dataclass

from uptake.catalog.profiles.format import ProfileRule
from uptake.catalog.profiles.formulas import references
from uptake.domain.objective import OVERLONG_HALVES
from uptake.objective.evaluation import Evaluation


@dataclass(frozen=True, slots=True)
class Cause:
    """With no `keys`, the value is built in."""

    rule: ProfileRule
    keys: list[str]


def cause_of(evaluation: Evaluation, facet: str) -> Cause | None:
    """`facet` is one of the objective's, which need not be known."""
    given = evaluation.given
    if facet == "overlong":
        facet = max(OVERLONG_HALVES, key=lambda half: bool(given.get(half)))
    elif facet.startswith("kl_") and evaluation.objective.get("kl_in") == "none":
        facet = "kl_in" if given.get("kl_in") == "none" else "kl_coefficient"
    if not (rule := evaluation.deciders.get(facet)):
        return None
    names = [key.name for key in references(rule.outcomes[facet])] or [*rule.when]
    # A rule for all other cases applies because of the keys that rule those out.
    for earlier in evaluation.rules.by_facet[facet] if not names else ():
        if earlier is rule:
            break
        if not earlier.write:
            continue
        failed = (
            n
            for n, condition in earlier.when.items()
            if condition.holds(n, evaluation.values) is False
        )
        names.append(next(failed))
    keys = evaluation.rules.keys
    return Cause(rule, [name for name in dict.fromkeys(names) if keys[name].fixed is None])


def shown_keys(evaluation: Evaluation, facet: str) -> list[str]:
    """Those of its cause. A key that chooses among its values comes before a mere switch."""
    rules, cause = evaluation.rules.by_facet.get(facet, ()), cause_of(evaluation, facet)

    def choices(name: str) -> int:
        return len({rule.when[name] for rule in rules if name in rule.when})

    return sorted(cause.keys if cause else (), key=choices, reverse=True)
