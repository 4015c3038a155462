"""How a profiled tree offers each method: all that must be typed, and what is worth adding."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from uptake.catalog.entries import MethodEntry
from uptake.catalog.profiles.format import UNREAD, ProfileRule
from uptake.catalog.profiles.values import NULL
from uptake.domain.digests import digest_of
from uptake.domain.objective import RULE_FACETS, How, Objective
from uptake.domain.vocabulary import Tier
from uptake.objective.blocks import Block, write_block
from uptake.objective.edits import Draft
from uptake.objective.evaluation import Evaluation
from uptake.objective.methods import methods_on, selecting_keys
from uptake.objective.rulebook import EntryRules, Rulebook
from uptake.objective.solver import FacetGoal, Goal, MethodGoal, Solution, Solver


@dataclass(frozen=True)
class MethodOffer:
    """`rules` make it so. `lacking` has the facets and parts of a recipe that the block misses.

    Unless `is_whole`, some of those define the method, and the block is only the nearest thing.
    """

    block: Block
    how: How
    tier: Tier
    rules: list[ProfileRule]
    notes: list[str]
    # Of the whole block, and of its required lines alone.
    evaluation: Evaluation
    plain: Evaluation
    lacking: list[str]
    is_whole: bool = True

    @property
    def objective(self) -> Objective:
        return self.evaluation.objective

    @property
    def digest(self) -> str:
        """Changes with the block, or with what it is said to compute."""
        return digest_of(self.block.text, self.objective)[:12]


class OfferFinder:
    """Works out the offers of one rulebook."""

    def __init__(self, rulebook: Rulebook, methods: Mapping[str, MethodEntry]) -> None:
        self._methods = methods
        self._solvers = [Solver(rules) for rules in rulebook.entries]
        self._found: dict[str, MethodOffer | None] = {}

    def offer(self, slug: str) -> MethodOffer | None:
        """By the most central route. For a recipe that no route gives whole, the nearest."""
        if slug not in self._found:
            self._found[slug] = self._search(slug)
        return self._found[slug]

    def _search(self, slug: str) -> MethodOffer | None:
        method, offers = self._methods[slug], []
        solvers = [solver for solver in self._solvers if slug not in solver.rules.lacked_methods]
        for solver in solvers:
            routes = (
                self._by(solver, slug, goals) for goals in _routes(solver.rules, slug, method)
            )
            if offer := next((route for route in routes if route and route.is_whole), None):
                offers.append(offer)
                if offer.tier.rank <= Tier.CORE.rank and not offer.lacking:
                    break
        if not offers and method.is_recipe:
            nearest = (self._by(solver, slug, _defining_goals(method)) for solver in solvers)
            offers = list(filter(None, nearest))
        return min(offers, key=_remoteness, default=None)

    def _by(self, solver: Solver, slug: str, goals: list[Goal]) -> MethodOffer | None:
        method, rules = self._methods[slug], solver.rules
        needed = solver.solve(goals)
        is_whole = all(needed.met)
        if needed.is_refused or not (is_whole or method.is_recipe):
            return None
        wished = _wishes(method, needed.evaluation.objective if not is_whole else {})
        if not (method.is_recipe or needed.draft.keys() - rules.entry.when.keys()):
            # It is on already, and the framework's own values serve.
            wished = {f: wished[f] for f in wished if f not in method.computes | method.requires}
        wishes = [FacetGoal(facet, (value,)) for facet, value in wished.items()]
        best = solver.solve([*goals, *wishes], needed.draft) if wishes else needed
        deciders = methods_on(best.evaluation, self._methods).get(slug)
        deciders = deciders or list(best.evaluation.deciders.values())
        if not deciders:
            return None
        draft = _with_suggestions(solver, best, deciders, [*goals, *wishes])
        required = solver.pruned(draft, goals).draft
        # The key that selects the method comes first.
        selecting = [*selecting_keys(best.evaluation, slug, method), *deciders[0].when]
        order = sorted(
            draft,
            key=lambda name: (
                name not in required,
                name not in selecting[:1],
                name not in selecting,
            ),
        )
        tier = max((rule.tier or rules.entry.tier for rule in deciders), key=lambda t: t.rank)
        is_default = not required.keys() - rules.entry.when.keys()
        if is_whole and is_default and tier is Tier.CORE and solver is self._solvers[0]:
            tier = Tier.DEFAULT
        is_built_in = is_default and (
            not selecting_keys(best.evaluation, slug, method)
            or _has_no_rival(best.evaluation, method)
        )
        how = How.ALWAYS_ON if is_built_in else How.OPTION
        unmet = [g for g, is_met in zip([*goals, *wishes], best.met, strict=True) if not is_met]
        return MethodOffer(
            write_block(rules, {name: draft[name] for name in order}, draft.keys() - required),
            How.EXAMPLE if tier is Tier.RECIPE else how,
            tier,
            deciders,
            list(dict.fromkeys(filter(None, (rules.entry.note, *(r.note for r in deciders))))),
            solver.evaluate(draft),
            solver.evaluate(required),
            _names(unmet) if method.is_recipe else [],
            is_whole,
        )


def _routes(rules: EntryRules, slug: str, method: MethodEntry) -> Iterator[list[Goal]]:
    """A rule that names the method knows better than its facets do."""
    if any(slug in rule.turns_on and rule.write for rule in rules.rules):
        yield [MethodGoal(slug)]
    if method.computes and method.computes.keys() <= rules.by_facet.keys():
        yield _defining_goals(method)


def _defining_goals(method: MethodEntry) -> list[Goal]:
    goals: list[Goal] = []
    for facet in RULE_FACETS:
        if condition := (method.computes | method.requires).get(facet):
            values = condition.examples or (method.objective.get(facet),)
            goals.append(FacetGoal(facet, values, condition))  # type: ignore[arg-type]
    return [*goals, *map(MethodGoal, method.uses)]


def _wishes(method: MethodEntry, nearest: Objective) -> Objective:
    """Where the `nearest` thing to it has another surrogate or ratio, its bounds would do harm."""
    wishes = {facet: method.objective[facet] for facet in RULE_FACETS if facet in method.objective}
    is_unlike = any(
        facet in nearest
        and (defining := method.computes.get(facet)) is not None
        and not defining.holds(facet, nearest)
        for facet in ("surrogate", "ratio")
    )
    return {f: wishes[f] for f in wishes if not (is_unlike and f in ("clip_low", "clip_high"))}


def _has_no_rival(evaluation: Evaluation, method: MethodEntry) -> bool:
    """Whether no key chooses another value of its first facet, where the method puts that facet."""
    facet = next(iter(method.computes), "")
    places = {f: v for f, v in method.objective.items() if isinstance(v, str) and f != facet}
    return facet in evaluation.given and all(
        rule.gives[facet] in (evaluation.given[facet], NULL, UNREAD)
        for rule in evaluation.rules.by_facet[facet]
        if rule.write
        and all(rule.gives.get(name, value) == value for name, value in places.items())
    )


def _with_suggestions(
    solver: Solver, best: Solution, deciders: list[ProfileRule], goals: list[Goal]
) -> Draft:
    keys = solver.rules.keys
    suggested = {
        name: value
        for rule in deciders
        for name, value in rule.suggest.items()
        if name in keys and keys[name].fixed is None and name not in best.draft
    }
    extended = solver.judge(solver.repaired(best.draft | suggested), goals)
    return extended.draft if extended.rank[:2] >= best.rank[:2] else best.draft


def _names(goals: list[Goal]) -> list[str]:
    """A part of a facet is not named beside the facet."""
    names = [goal.slug if isinstance(goal, MethodGoal) else goal.facet for goal in goals]
    wholes = {name.partition("_penalised")[0] for name in names}
    return [
        name
        for name in dict.fromkeys(names)
        if not ((facet := RULE_FACETS.get(name)) and facet.part_of and facet.part_of[0] in wholes)
    ]


def _remoteness(offer: MethodOffer) -> tuple[int, int]:
    return len(offer.lacking), offer.tier.rank
