"""One config in one release: its objective, the methods that take effect, and its problems."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from uptake.catalog.profiles.format import ProfileRule
from uptake.checking.records import ConfigCheck
from uptake.configs.records import GivenSetting, Program, Reading
from uptake.domain.objective import Objective
from uptake.domain.problems import Problem, ProblemCode, Severity, worst_first
from uptake.domain.vocabulary import Tier
from uptake.objective.binding import BoundConfig, bind, other_mode
from uptake.objective.detected import given_for, is_amount, selecting
from uptake.objective.evaluation import Evaluation
from uptake.objective.methods import described_methods, methods_on, selecting_keys
from uptake.objective.problems import failed_checks
from uptake.objective.rulebook import Rulebook
from uptake.objective.upgrades import with_successors
from uptake.queries.explain.method_keys import (
    MethodKeyFault,
    method_key_faults,
    usable_cells,
    with_faults,
)
from uptake.queries.framework.profiles import catalog_of, rulebook_of
from uptake.queries.framework.targets import Target
from uptake.queries.snapshot import Snapshot

ON_A_CONDITION = "It depends on a branch of the script."
_AMOUNT = "Its key has a value, but we have not read what that value does."
_RECIPE = "Only a recipe reads this key, so it takes that recipe's entry point."
_WITHOUT_EFFECT = {ProblemCode.UNKNOWN_KEY, ProblemCode.INVALID_VALUE, ProblemCode.IGNORED}
_WITHOUT_EFFECT |= {ProblemCode.RENAMED, ProblemCode.REMOVED}


@dataclass(frozen=True)
class MethodUse:
    """With no `causes` it is on by default. With no `rule` it was only detected."""

    causes: list[GivenSetting | Program]
    doubt: str | None = None
    rule: ProfileRule | None = None


@dataclass(frozen=True)
class ConfigRun:
    snapshot: Snapshot
    target: Target
    reading: Reading
    check: ConfigCheck

    @classmethod
    def of(cls, snapshot: Snapshot, target: Target, reading: Reading, check: ConfigCheck) -> Self:
        rulebook = rulebook_of(snapshot, target)
        problems = with_successors(check.problems, reading, check.entry, rulebook)
        return cls(snapshot, target, reading, replace(check, problems=problems))

    @cached_property
    def rulebook(self) -> Rulebook | None:
        return rulebook_of(self.snapshot, self.target)

    @cached_property
    def bound(self) -> BoundConfig | None:
        return bind(self.rulebook, self.reading) if self.rulebook else None

    @cached_property
    def lacked_mode(self) -> str | None:
        return other_mode(self.rulebook, self.reading) if self.rulebook and not self.bound else None

    @cached_property
    def objective(self) -> Objective:
        return self.bound.objective if self.bound else {}

    @cached_property
    def described(self) -> set[str]:
        """The methods of which the profile has the last word."""
        if not (self.rulebook and (self.bound or self.lacked_mode)):
            return set()
        return described_methods(self.rulebook, catalog_of(self.snapshot).methods)

    @cached_property
    def methods(self) -> dict[str, MethodUse]:
        return dict(self._detected()) | dict(self._profiled())

    @cached_property
    def key_faults(self) -> list[MethodKeyFault]:
        on = dict(self._profiled())
        return method_key_faults(self.snapshot, self.target, self.reading, self.check, on)

    @cached_property
    def problems(self) -> list[Problem]:
        problems = with_faults(self.check.problems, self.key_faults)
        if self.rulebook and self.bound:
            # The profile has read the code behind a key that no schema declares.
            read = {setting.key for setting in self.bound.settings.values()}
            problems = [
                problem
                for problem in problems
                if not (problem.key in read and _is_a_guess(problem))
            ]
            said = {
                (problem.key, problem.code)
                for problem in problems
                if problem.severity is not Severity.NOTE
            }
            failed = failed_checks(self.rulebook, self.bound, self.reading)
            problems += (problem for problem in failed if (problem.key, problem.code) not in said)
        return worst_first(problems)

    def _profiled(self) -> Iterator[tuple[str, MethodUse]]:
        if not (bound := self.bound):
            return
        entries = catalog_of(self.snapshot).methods
        branches = [
            (branch, methods_on(branch, entries)) for branch in (bound.evaluation, *bound.branches)
        ]
        for slug in dict.fromkeys(slug for _, on in branches for slug in on):
            having = [(evaluation, on[slug]) for evaluation, on in branches if slug in on]
            evaluation, rules = having[0]
            doubt = ON_A_CONDITION if len(having) < len(branches) else None
            yield slug, MethodUse(self._causes(bound, evaluation, slug), doubt, rules[0])

    def _causes(
        self, bound: BoundConfig, evaluation: Evaluation, slug: str
    ) -> list[GivenSetting | Program]:
        entry = catalog_of(self.snapshot).methods[slug]
        keys = selecting_keys(evaluation, slug, entry, of_all_facets=True)
        if typed := [bound.settings[name] for name in keys if name in bound.settings]:
            return [*dict.fromkeys(typed)]
        # To choose a trainer is to choose the algorithm that is built into it.
        is_algorithm = slug in evaluation.switched_on or "baseline" in entry.computes
        is_chosen = is_algorithm and not selecting_keys(evaluation, slug, entry)
        return [*self.reading.programs[:1]] if is_chosen and not bound.is_assumed else []

    def _detected(self) -> Iterator[tuple[str, MethodUse]]:
        idle = {
            problem.key
            for problem in with_faults(self.check.problems, self.key_faults)
            if problem.code in _WITHOUT_EFFECT and problem.severity is not Severity.NOTE
        }
        for slug, cell in usable_cells(self.snapshot, self.target).items():
            if slug in self.described or not cell.settings:
                continue
            setting = cell.settings[0]
            # A trainer of its own selects a method too, but a script may run several.
            trainers = (other for other in cell.settings[1:] if other.key == "trainer")
            causes = (selecting(self.reading, selector) for selector in (setting, *trainers))
            cause = next(filter(None, causes), None)
            if isinstance(cause, Program):
                yield slug, MethodUse([cause])
            elif cause and cause.key not in idle:
                doubts = {
                    ON_A_CONDITION: cause.is_conditional,
                    _RECIPE: cell.tier is Tier.RECIPE,
                    _AMOUNT: is_amount(setting),
                }
                yield slug, MethodUse([cause], next(filter(doubts.get, doubts), None))
            elif cell.tier is Tier.DEFAULT and not given_for(self.reading, setting):
                # The default of one entry point says nothing of a run of another.
                entry = self.check.entry
                if entry and entry.key(setting.key) and not self.rulebook:
                    yield slug, MethodUse([])


def _is_a_guess(problem: Problem) -> bool:
    return problem.code is ProblemCode.UNKNOWN_KEY and problem.severity is not Severity.ERROR
