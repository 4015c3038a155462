"""Write an objective for another tree, and say what of it cannot be matched there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import itemgetter

from uptake.catalog.entries import MethodEntry
from uptake.catalog.profiles.formulas import references
from uptake.catalog.profiles.values import UNKNOWN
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
from uptake.objective.edits import Draft, satisfying
from uptake.objective.evaluation import Evaluation
from uptake.objective.rulebook import EntryRules, Rulebook
from uptake.objective.solver import FacetGoal, Goal, MethodGoal, Solution, Solver

# What is written for a facet that has no match, in place of a default that may want a critic.
_PLAIN: Objective = {"baseline": "group_mean", "scale": "group_std", "surrogate": "clipped"}
_PLAIN |= {"ratio": "token", "aggregation": "token_mean", "kl_in": "loss", "kl_estimator": "k3"}
_GROUPED = ("group_mean", "leave_one_out")
_USUAL_GROUP = 8
_CLIPS = ("clip_low", "clip_high", "dual_clip")
_BOUNDED = ("surrogate", "ratio", "ratio_pooled_as")
_ALGORITHM = ("baseline", *_BOUNDED)
# A difference in these is reported, but is no reason to take another trainer.
_CONVENTIONS = ("kept_weight", "kept_cap", "ratio_to_sampler", "spread_of", "kl_charged_to")


class Mismatch(StrEnum):
    NO_MATCH = "no_match"
    UNKNOWN_BEFORE = "unknown_before"
    UNKNOWN_AFTER = "unknown_after"
    # Both are `other`, which does not make them the same.
    UNLIKE = "unlike"
    # A bound would be harmful on another ratio or surrogate, so it was not carried.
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
    extras = [slug for slug in named_methods if not methods[slug].computes]
    attempts: list[tuple[tuple[int, ...], Move]] = []
    for rules in target.entries:
        if not attempts or _may_do_better(rules, min(attempts, key=itemgetter(0))[1], extras):
            attempts += filter(None, [_attempt(Solver(rules), objective, extras, methods)])
    return min(attempts, key=itemgetter(0))[1] if attempts else None


def _may_do_better(rules: EntryRules, best: Move, extras: list[str]) -> bool:
    """Only by a rule of its own for something that `best` misses."""
    known = (one for one in best.differences if one.reason is not Mismatch.UNKNOWN_BEFORE)
    missed = tuple(one.facet for one in known if one.facet not in _CONVENTIONS)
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
    wanted = in_rule_facets(objective)
    solution = solver.solve(_goals(wanted, extras))
    is_alike = _has_same_ratio(objective, extras, solution.evaluation)
    withheld = () if is_alike else _CLIPS
    after = solution.evaluation.objective
    for name, facet in RULE_FACETS.items():
        whole = facet.part_of[0] if facet.part_of else None
        is_orphan = whole not in (None, "overlong") and after.get(whole) != objective.get(whole)
        if name in withheld or is_orphan:
            wanted.pop(name, None)
    # One sample has no advantage over its own mean, so a borrowed group baseline needs a group.
    if after.get("baseline") in _GROUPED and objective.get("baseline") not in _GROUPED:
        wanted["group_size"] = (
            _USUAL_GROUP if wanted.get("group_size", 1) == 1 else wanted["group_size"]
        )
    strangers = solution.evaluation.switched_on.keys() - set(extras)
    unwanted = [MethodGoal(s, False) for s in sorted(strangers) if not methods[s].computes]
    goals = [*_goals(wanted, extras), *unwanted]
    solution = solver.solve(goals, solution.draft if is_alike else None)
    if solution.is_refused:
        return None
    solution = solver.judge(_with_companions(solver, solution), goals)
    evaluation = solver.evaluate(draft := _spelled_out(solver, solution, goals))
    lost = sum(slug not in evaluation.switched_on for slug in extras)
    unmatched = differences(objective, evaluation.objective, withheld, bool(lost) or not extras)
    gravity = sum(one.facet in _ALGORITHM for one in unmatched)
    missed = lost + sum(one.facet not in _CONVENTIONS for one in unmatched)
    distance = gravity, missed, solver.rules.entry.tier.rank
    block = write_block(solver.rules, draft, is_whole_config=True)
    return distance, Move(block, evaluation, unmatched)


def _goals(wanted: Objective, extras: list[str]) -> list[Goal]:
    goals: list[Goal] = [*map(MethodGoal, extras)]
    for facet in RULE_FACETS:
        if facet in wanted and wanted[facet] != "other":
            goals.append(FacetGoal(facet, (wanted[facet],)))
    has_kl = wanted.get("kl_in", "none") != "none"
    plain = (name for name in _PLAIN if has_kl or not name.startswith("kl_"))
    return [*goals, *(FacetGoal(name, (_PLAIN[name],)) for name in plain)]


def _has_same_ratio(objective: Objective, extras: list[str], moved: Evaluation) -> bool:
    if objective.get("surrogate") == "other" and not moved.switched_on.keys() & set(extras):
        return False
    return all(objective.get(name) == moved.objective.get(name) for name in _BOUNDED)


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
