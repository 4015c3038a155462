"""Write an objective for another tree, and say what of it cannot be matched there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from operator import itemgetter

from uptake.catalog.entries import MethodEntry
from uptake.catalog.profiles.formulas import references
from uptake.catalog.profiles.values import UNKNOWN, is_number
from uptake.domain.objective import (
    FACETS,
    RULE_FACETS,
    FacetValue,
    Objective,
    applies,
    in_rule_facets,
    same_value,
)
from uptake.objective.blocks import Block, as_written, write_block
from uptake.objective.edits import Draft, escaping, satisfying
from uptake.objective.evaluation import Evaluation
from uptake.objective.rulebook import EntryRules, Rulebook
from uptake.objective.solver import FacetGoal, Goal, MethodGoal, Solution, Solver

# What is written for a facet that has no match, in place of a default that may want a critic.
_PLAIN: Objective = {"baseline": "group_mean", "scale": "group_std", "surrogate": "clipped"}
_PLAIN |= {"ratio": "token", "aggregation": "token_mean"}
# A run that has one of these is safer with the usual kind than with none.
_PLAIN_ADDITIONS: dict[str, Objective] = {
    "kl_in": {"kl_in": "loss", "kl_estimator": "k3"},
    "sampler_correction": {"sampler_correction": "token_truncate"},
}
_GROUPED = ("group_mean", "leave_one_out")
_USUAL_GROUP = 8
_BUFFER = ("overlong_limit", "overlong_buffer", "overlong_factor")
# As a loss, k1 has no expected gradient. In the reward it is the one without bias.
_USUAL_ESTIMATORS: dict[FacetValue, str] = {"loss": "k3", "reward": "k1"}
_BOUNDED = ("surrogate", "ratio", "ratio_pooled_as")
_ALGORITHM = ("baseline", *_BOUNDED)
_POOLINGS = ("ratio_pooled_as", "correction_ratio")
# Facets, and the values that suit only them: GSPO's bounds would clip nearly every token's ratio.
_QUALIFIED = {
    _BOUNDED: ("clip_low", "clip_high", "dual_clip"),
    ("sampler_correction", "correction_ratio"): ("correction_low", "correction_high"),
    ("kl_in",): ("kl_estimator",),
}
# A difference in these is reported, but is no reason to take another trainer.
_CONVENTIONS = ("kept_weight", "kept_cap", "ratio_to_sampler", "spread_of", "kl_charged_to")


class Mismatch(StrEnum):
    NO_MATCH = "no_match"
    UNKNOWN_BEFORE = "unknown_before"
    UNKNOWN_AFTER = "unknown_after"
    # Both are `other`, which does not make them the same.
    UNLIKE = "unlike"
    # It suits only something that was not matched, so it was not carried.
    WITHHELD = "withheld"


@dataclass(frozen=True, slots=True)
class FacetDifference:
    facet: str
    before: FacetValue
    after: FacetValue
    reason: Mismatch


@dataclass(frozen=True)
class Move:
    block: Block
    evaluation: Evaluation
    differences: list[FacetDifference]


def move(
    objective: Objective,
    named_methods: Sequence[str],
    target: Rulebook,
    methods: Mapping[str, MethodEntry],
) -> Move | None:
    """`named_methods` are on in the source. None where every config would be refused."""
    extras = [slug for slug in named_methods if not methods[slug].facets]
    attempts: list[tuple[tuple[int, ...], Move]] = []
    for rules in target.entries:
        if not attempts or _may_do_better(rules, min(attempts, key=itemgetter(0))[1], extras):
            attempts += filter(None, [_attempt(Solver(rules), objective, extras, methods)])
    return min(attempts, key=itemgetter(0))[1] if attempts else None


def merged_into(moved: Move, own: Evaluation) -> Move:
    """With what overrules the user's `own` keys, which stay in the config that it is pasted into.

    A move leaves out `use_vllm`, say, where the user's config has it and so gets a correction.
    """
    rules, wanted = moved.evaluation.rules, moved.evaluation.objective
    written = {name: v for name, v in moved.evaluation.typed.items() if v is not UNKNOWN}
    kept = {name: v for name in own.typed if (v := own.values[name]) is not UNKNOWN}
    both = {name: as_written(value) for name, value in kept.items()} | written
    solver = Solver(rules)
    if own.rules.entry is not rules.entry or solver.evaluate(both).objective == wanted:
        return moved
    for name in (name for name in rules.keys if name not in both):
        for rule in (rule for rule in rules.rules if name in rule.when):
            for edit in escaping(rules, both, {name: rule.when[name]}):
                solution = solver.judge(edit, [])
                is_restored = solution.evaluation.objective == wanted and not solution.is_refused
                if is_restored and name in edit:
                    block = write_block(
                        rules, {n: edit[n] for n in rules.keys if n in edit}, is_whole_config=True
                    )
                    return replace(moved, block=block, evaluation=solution.evaluation)
    return moved


def _may_do_better(rules: EntryRules, best: Move, extras: list[str]) -> bool:
    """Only by a rule of its own for something that `best` misses."""
    known = (
        difference
        for difference in best.differences
        if difference.reason is not Mismatch.UNKNOWN_BEFORE
    )
    missed = tuple(difference.facet for difference in known if difference.facet not in _CONVENTIONS)
    lost = set(extras) - best.evaluation.switched_on.keys()
    tried = set(map(id, best.evaluation.rules.rules))
    return any(
        lost.intersection(rule.turns_on) or any(name.startswith(missed) for name in rule.gives)
        for rule in rules.rules
        if id(rule) not in tried
    )


def _attempt(
    solver: Solver, objective: Objective, extras: list[str], methods: Mapping[str, MethodEntry]
) -> tuple[tuple[int, ...], Move] | None:
    solution = solver.solve(_goals(in_rule_facets(objective), extras))
    withheld = _withheld(objective, extras, solution.evaluation)
    wanted = _revised(objective, solution.evaluation.objective, withheld)
    strangers = solution.evaluation.switched_on.keys() - set(extras)
    unwanted = [MethodGoal(s, False) for s in sorted(strangers) if not methods[s].facets]
    goals = [*_goals(wanted, extras), *unwanted]
    # What the first attempt typed for a goal that is given up would stay in its draft.
    is_revised = withheld or wanted.items() - in_rule_facets(objective).items()
    solution = solver.solve(goals, None if is_revised else solution.draft)
    if solution.is_refused:
        return None
    solution = _refitted(solver, solution, goals)
    solution = solver.judge(_with_companions(solver, solution), goals)
    evaluation = solver.evaluate(draft := _spelled_out(solver, solution, goals))
    lost = sum(slug not in evaluation.switched_on for slug in extras)
    unmatched = differences(objective, evaluation.objective, withheld, bool(lost) or not extras)
    gravity = sum(difference.facet in _ALGORITHM for difference in unmatched)
    gravity += _has_critic(objective) != _has_critic(evaluation.objective)
    gravity += lost if objective.get("surrogate") == "other" else 0
    missed = lost + sum(difference.facet not in _CONVENTIONS for difference in unmatched)
    distance = gravity, missed, solver.rules.entry.tier.rank
    block = write_block(solver.rules, draft, is_whole_config=True)
    return distance, Move(block, evaluation, unmatched)


def _has_critic(objective: Objective) -> bool:
    return objective.get("baseline") == "value_model"


def _goals(wanted: Objective, extras: list[str]) -> list[Goal]:
    """What stands in for a facet follows it, so that no lesser facet picks the algorithm."""
    plain = dict(_PLAIN)
    for addition, stand_ins in _PLAIN_ADDITIONS.items():
        plain |= stand_ins if wanted.get(addition, "none") != "none" else {}
    goals: list[Goal] = [*map(MethodGoal, extras)]
    order = list(RULE_FACETS)
    if (baseline := wanted.get("baseline")) in _GROUPED:
        # The two differ by a factor of n / (n - 1), which matters less than the scale does.
        goals.append(FacetGoal("baseline", tuple(dict.fromkeys((baseline, *_GROUPED)))))
        order.insert(order.index("scale"), order.pop(order.index("baseline")))
    for facet in (facet for facet in order if wanted.get(facet, "other") != "other"):
        values = dict.fromkeys((wanted[facet], plain.pop(facet, wanted[facet])))
        goals += (FacetGoal(facet, (value,)) for value in values)
    return [*goals, *(FacetGoal(name, (plain[name],)) for name in plain)]


def _withheld(objective: Objective, extras: list[str], moved: Evaluation) -> list[str]:
    """The facets whose values would do harm, since what they qualify was not matched."""
    after = moved.objective
    # A profile that does not say how it pools a ratio is taken to do as the source does.
    after = {name: objective[name] for name in _POOLINGS if name in objective} | after
    objective = {name: after[name] for name in _POOLINGS if name in after} | objective
    is_strange = objective.get("surrogate") == "other" and not moved.switched_on.keys() & {*extras}
    return [
        name
        for wholes, names in _QUALIFIED.items()
        if any(objective.get(whole) != after.get(whole) for whole in wholes)
        or (is_strange and "surrogate" in wholes)
        for name in names
    ]


def _revised(objective: Objective, after: Objective, withheld: list[str]) -> Objective:
    """What is still worth asking for, where a first attempt gave `after`."""
    wanted = in_rule_facets(objective)
    for name, facet in RULE_FACETS.items():
        whole = facet.part_of[0] if facet.part_of else None
        is_orphan = whole not in (None, "overlong") and after.get(whole) != objective.get(whole)
        if name in withheld or is_orphan:
            wanted.pop(name, None)
    if "kl_estimator" in withheld and objective.get("kl_estimator"):
        wanted["kl_estimator"] = _USUAL_ESTIMATORS.get(after.get("kl_in"))
    # A flat penalty has no buffer, and one of our choosing could penalise every response.
    if wanted.get("overlong_penalised") and not wanted.get("overlong_buffer"):
        wanted = {name: wanted[name] for name in wanted if name not in _BUFFER}
        wanted["overlong_penalised"] = False
    # One sample has no advantage over its own mean, so a borrowed group baseline needs a group.
    is_borrowed = after.get("baseline") in _GROUPED and objective.get("baseline") not in _GROUPED
    if is_borrowed and wanted.get("group_size", 1) == 1:
        wanted["group_size"] = _USUAL_GROUP
    return wanted


def _refitted(solver: Solver, solution: Solution, goals: list[Goal]) -> Solution:
    """A number that a check asked for may have been fitted to an example, and not to the user's."""
    for name in [name for name, value in solution.draft.items() if is_number(value)]:
        others = {key: value for key, value in solution.draft.items() if key != name}
        again = solver.judge(solver.repaired(others), goals)
        if again.rank == solution.rank and again.evaluation.given == solution.evaluation.given:
            solution = again
    return solution


def _with_companions(solver: Solver, solution: Solution) -> Draft:
    """A baseline that is the default, such as a critic's, still needs what it would if typed."""
    draft, evaluation = solution.draft, solution.evaluation
    decider = evaluation.deciders.get("baseline")
    for name in decider.when if decider else ():
        value = evaluation.values[name]
        if name in draft or value is UNKNOWN or solver.rules.keys[name].fixed is not None:
            continue
        typed = draft | {name: as_written(value)}
        for check in solver.evaluate(typed).failed_checks:
            whole = satisfying(solver.rules, typed, check.needs) if check.key == name else None
            if check.needs and whole and solver.evaluate(whole).given == evaluation.given:
                draft = whole
    return draft


def _spelled_out(solver: Solver, solution: Solution, goals: list[Goal]) -> Draft:
    """With the numbers that are left at their defaults, which the user's own files may not be."""
    draft, evaluation, keys = solution.draft, solution.evaluation, solver.rules.keys
    for facet, rule in evaluation.deciders.items():
        for reference in (
            references(rule.outcomes[facet]) if evaluation.objective.get(facet) else ()
        ):
            value, key = evaluation.values[reference.name], keys[reference.name]
            if isinstance(value, int | float) and key.fixed is None:
                longer = {reference.name: value} | draft
                judged = solver.judge(longer, goals)
                if (
                    judged.rank[:3] == solution.rank[:3]
                    and judged.evaluation.given == evaluation.given
                ):
                    draft = longer
    return {name: draft[name] for name in keys if name in draft}


def differences(
    before: Objective, after: Objective, withheld: Sequence[str] = (), others_differ: bool = False
) -> list[FacetDifference]:
    found = []
    for name in (name for name in FACETS if applies(name, before) and applies(name, after)):
        old, new = before.get(name), after.get(name)
        if name not in before:
            reason = Mismatch.UNKNOWN_BEFORE
        elif name not in after:
            reason = Mismatch.UNKNOWN_AFTER
        elif not same_value(old, new):
            reason = Mismatch.WITHHELD if name in withheld else Mismatch.NO_MATCH
        elif old == "other" and others_differ:
            reason = Mismatch.UNLIKE
        else:
            continue
        found.append(FacetDifference(name, old, new, reason))
    return found
