"""Search for the settings that meet goals. Reading a draft back is the only judge of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from uptake.catalog.profiles.conditions import Condition
from uptake.catalog.profiles.format import ProfileRule
from uptake.catalog.profiles.values import KeyValues
from uptake.domain.objective import FacetValue, in_rule_facets, same_value
from uptake.objective.edits import Draft, escaping, giving, satisfying
from uptake.objective.evaluation import Evaluation, evaluate
from uptake.objective.rulebook import EntryRules

BEAM = 4
MAX_REPAIRS = 8
MAX_SHADOWS = 3


@dataclass(frozen=True, eq=False)
class FacetGoal:
    """Any of `values` is tried. It is met where `condition` holds, or else by one of them."""

    facet: str
    values: tuple[FacetValue, ...]
    condition: Condition | None = None

    def is_met_by(self, facets: KeyValues) -> bool:
        if self.condition:
            return bool(self.condition.holds(self.facet, facets))
        return self.facet in facets and any(same_value(facets[self.facet], v) for v in self.values)


@dataclass(frozen=True, eq=False)
class MethodGoal:
    """A method that rules name is to be on, or off."""

    slug: str
    is_on: bool = True


Goal = FacetGoal | MethodGoal


@dataclass(frozen=True)
class Solution:
    """`met` follows the goals. Of two solutions, the one with the higher `rank` is better."""

    draft: Draft
    evaluation: Evaluation
    met: tuple[bool, ...]

    @property
    def is_refused(self) -> bool:
        return any(check.severity == "error" for check in self.evaluation.failed_checks)

    @property
    def rank(self) -> tuple[object, ...]:
        warnings = sum(check.severity == "warning" for check in self.evaluation.failed_checks)
        return not self.is_refused, self.met, -warnings, -len(self.draft)


@dataclass
class Solver:
    """Goals are in order: no number of later ones outweighs an earlier."""

    rules: EntryRules
    _evaluations: dict[frozenset[object], Evaluation] = field(default_factory=dict)
    _verdicts: dict[tuple[int, bool], dict[Goal, bool]] = field(default_factory=dict)

    def solve(self, goals: Sequence[Goal], start: Draft | None = None) -> Solution:
        draft = satisfying(self.rules, start or {}, self.rules.entry.when) or {}
        beam = [self.repaired(draft)]
        # In the first round a facet counts as soon as a rule gives it: a KL term is placed
        # before it has a coefficient. The second round mends what later goals undid.
        for is_first in (True, False):
            for position, goal in enumerate(goals):
                counted = goals[: position + 1] if is_first else goals
                drafts = [new for old in beam for new in (old, *self._toward(old, goal, is_first))]
                distinct = {frozenset(draft.items()): draft for draft in drafts}.values()
                beam = sorted(
                    distinct, key=lambda d: self.judge(d, counted, is_first).rank, reverse=True
                )[:BEAM]
        return self.pruned(beam[0], goals)

    def evaluate(self, draft: Draft) -> Evaluation:
        if (key := frozenset(draft.items())) not in self._evaluations:
            self._evaluations[key] = evaluate(self.rules, draft)
        return self._evaluations[key]

    def judge(self, draft: Draft, goals: Sequence[Goal], is_lenient: bool = False) -> Solution:
        evaluation = self.evaluate(draft)
        known = self._verdicts.setdefault((id(evaluation), is_lenient), {})
        if new := [goal for goal in goals if goal not in known]:
            facets = in_rule_facets(evaluation.objective)
            known |= {goal: _is_met(goal, evaluation, facets, is_lenient) for goal in new}
        return Solution(draft, evaluation, tuple(map(known.__getitem__, goals)))

    def _toward(self, draft: Draft, goal: Goal, is_lenient: bool) -> Iterator[Draft]:
        if self.judge(draft, [goal], is_lenient).met[0]:
            return
        for edited in self._edits(draft, goal):
            if (
                edited is not None
                and satisfying(self.rules, edited, self.rules.entry.when) == edited
            ):
                yield self.repaired(edited)

    def _edits(self, draft: Draft, goal: Goal) -> Iterator[Draft | None]:
        rules = self.rules
        if isinstance(goal, FacetGoal):
            for rule in rules.by_facet.get(goal.facet, ()):
                for value in goal.values if rule.write else ():
                    if (edited := giving(rules, draft, rule, goal.facet, value)) is not None:
                        yield from self._unshadowed(edited, rule, goal.facet, MAX_SHADOWS)
        elif goal.is_on:
            named = (rule for rule in rules.rules if goal.slug in rule.turns_on and rule.write)
            yield from (satisfying(rules, draft, rule.when) for rule in named)
        else:
            yield from escaping(rules, draft, self.evaluate(draft).switched_on[goal.slug].when)

    def _unshadowed(
        self, draft: Draft, rule: ProfileRule, facet: str, depth: int
    ) -> Iterator[Draft]:
        """An earlier rule may still decide the facet."""
        yield draft
        decider = self.evaluate(draft).deciders.get(facet)
        if depth and decider and decider is not rule:
            free = {
                name: condition
                for name, condition in decider.when.items()
                if condition != rule.when.get(name)
            }
            for edited in escaping(self.rules, draft, free):
                yield from self._unshadowed(edited, rule, facet, depth - 1)

    def repaired(self, draft: Draft) -> Draft:
        """With what the checks ask for, where that can be had."""
        for _ in range(MAX_REPAIRS):
            failed = [c for c in self.evaluate(draft).failed_checks if c.severity != "note"]
            mended = [satisfying(self.rules, draft, check.needs) for check in failed if check.needs]
            for check in failed:
                # A conflict with a default, which the draft never asked for, is ours to lift.
                if not check.needs:
                    defaults = {
                        name: condition
                        for name, condition in check.when.items()
                        if name not in draft
                    }
                    mended += escaping(self.rules, draft, defaults)
            if (better := next((m for m in mended if m is not None and m != draft), None)) is None:
                break
            draft = better
        return draft

    def pruned(self, draft: Draft, goals: Sequence[Goal]) -> Solution:
        """Without the keys that the goals do not need."""
        best = self.judge(draft, goals)
        # Twice, since a key may be needed only by one that is dropped after it.
        for name in [*reversed(draft)] * 2:
            shorter = {key: value for key, value in best.draft.items() if key != name}
            if name not in self.rules.entry.when:
                best = max(best, self.judge(shorter, goals), key=lambda solution: solution.rank)
        return best


def _is_met(
    goal: Goal, evaluation: Evaluation, facets: Mapping[str, FacetValue], is_lenient: bool
) -> bool:
    if isinstance(goal, MethodGoal):
        return (goal.slug in evaluation.switched_on) == goal.is_on
    return goal.is_met_by(facets) or (is_lenient and goal.is_met_by(evaluation.given))
