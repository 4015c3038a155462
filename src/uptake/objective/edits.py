"""Change an assignment of keys so that a condition holds, or fails, or a facet has a value."""

from collections.abc import Iterator, Mapping

from uptake.catalog.profiles.conditions import Condition, all_hold
from uptake.catalog.profiles.format import ProfileRule
from uptake.catalog.profiles.formulas import KeyReference, Operation, compute, references, solve
from uptake.catalog.profiles.values import NULL, UNKNOWN, KeyValues, WrittenValue
from uptake.domain.objective import UNBOUNDED, FacetValue, same_value
from uptake.objective.evaluation import resolve
from uptake.objective.rulebook import EntryRules

Draft = dict[str, WrittenValue]


def satisfying(rules: EntryRules, draft: Draft, when: Mapping[str, Condition]) -> Draft | None:
    # A section is switched on by its keys, so those come first.
    for name in sorted(when, key=lambda name: name in rules.sections):
        if when[name].holds(name, values := resolve(rules, draft)):
            continue
        edits = _edits(rules, draft, name, when[name], values)
        found = next((e for e in edits if when[name].holds(name, resolve(rules, e))), None)
        if found is None:
            return None
        draft = found
    return draft


def escaping(rules: EntryRules, draft: Draft, when: Mapping[str, Condition]) -> Iterator[Draft]:
    """For each condition, the first edit after which it fails."""
    values = resolve(rules, draft)
    for name, condition in when.items():
        opposite = Condition(examples=tuple(_opposites(condition)), lacks=condition.has)
        for edit in _edits(rules, draft, name, opposite, values):
            if condition.holds(name, resolve(rules, edit)) is False:
                yield edit
                break


def giving(
    rules: EntryRules, draft: Draft, rule: ProfileRule, facet: str, wanted: FacetValue
) -> Draft | None:
    """The draft, changed so that `rule` applies and gives `wanted`."""
    outcome = rule.outcomes[facet]
    if not isinstance(outcome, KeyReference | Operation):
        return satisfying(rules, draft, rule.when) if same_value(outcome, wanted) else None
    if (ready := satisfying(rules, draft, rule.when)) is None:
        return None
    if wanted is None:
        unset = _without(ready, references(outcome)[0].name)
        values = resolve(rules, unset)
        if compute(outcome, values) is None and all_hold(rule.when, values):
            return unset
        wanted = UNBOUNDED.get(facet)
    values = resolve(rules, ready)
    if not isinstance(wanted, int | float) or not (solved := solve(outcome, wanted, values)):
        return None
    (reference, number), key = solved, rules.keys[solved[0].name]
    if key.fixed is not None:
        return None
    if reference.index is None:
        return {**ready, reference.name: number}
    listed = _items(rules, reference.name, values) or _example_items(rules, reference.name)
    listed += [number] * (reference.index + 1 - len(listed))
    listed[reference.index] = number
    return {**ready, reference.name: tuple(listed)}


def _edits(
    rules: EntryRules, draft: Draft, name: str, condition: Condition, values: KeyValues
) -> Iterator[Draft]:
    """What might make the condition hold, the mildest first."""
    key = rules.keys[name]
    if key.fixed is not None:
        return
    if children := rules.sections.get(name):
        emptied = {k: v for k, v in draft.items() if k != name and k not in children}
        yield emptied
        yield {**emptied, name: NULL}
        first = rules.keys[children[0]]
        if (shown := first.default if first.example is None else first.example) is not None:
            yield {children[0]: shown, **_without(draft, name)}
        return
    yield _without(draft, name)
    candidates = [*condition.examples]
    for comparison, formula in condition.comparisons:
        bound = compute(formula, values)
        if comparison not in ("above", "below") and bound is not None and bound is not UNKNOWN:
            candidates.append(bound)
    if condition.has or condition.lacks:
        listed = _items(rules, name, values) or _example_items(rules, name)
        listed = [item for item in listed if item not in (condition.lacks, condition.has)]
        candidates.append((*listed, condition.has) if condition.has else tuple(listed))
    if key.example is not None:
        candidates.append(key.example)
    if condition.is_set is False:
        candidates.append(NULL)
    for candidate in candidates:
        yield {**draft, name: candidate}


def _opposites(condition: Condition) -> Iterator[WrittenValue]:
    if len(condition.one_of) == 1 and isinstance(condition.one_of[0], bool):
        yield not condition.one_of[0]
    if condition.is_set:
        yield NULL
    yield from (NULL if value is None else value for value in condition.none_of)
    for comparison, bound in condition.comparisons:
        if comparison in ("above", "below") and isinstance(bound, int | float):
            yield bound


def _without(draft: Draft, name: str) -> Draft:
    return {key: value for key, value in draft.items() if key != name}


def _items(rules: EntryRules, name: str, values: KeyValues) -> list[str | float]:
    value = values[name]
    return [item for item in value if item is not None] if isinstance(value, tuple) else []


def _example_items(rules: EntryRules, name: str) -> list[str | float]:
    example = rules.keys[name].example
    return [] if example is None else _items(rules, name, {name: rules.value(name, example)})
