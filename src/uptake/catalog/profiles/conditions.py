"""A condition on one key or facet. It holds, fails, or is None where that is not known."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import PlainValidator

from uptake.catalog.profiles.formulas import Formula, compute, parse_formula, references
from uptake.catalog.profiles.values import (
    UNKNOWN,
    KeyValue,
    KeyValues,
    Scalar,
    WrittenValue,
    scalar,
)
from uptake.domain.objective import same_value

_COMPARISONS = {
    "above": operator.gt,
    "below": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
    "equals": same_value,
}
_FIELDS = {*_COMPARISONS, "not", "set", "has", "lacks", "items", "example"}


@dataclass(frozen=True, slots=True)
class Condition:
    """`examples` are the values to write where it is to be made true."""

    examples: tuple[WrittenValue, ...] = ()
    one_of: tuple[Scalar, ...] = ()
    none_of: tuple[Scalar, ...] = ()
    comparisons: tuple[tuple[str, Formula], ...] = ()
    is_set: bool | None = None
    has: str | None = None
    lacks: str | None = None
    items: int | None = None

    @classmethod
    def parse(cls, written: Any) -> "Condition":
        if not isinstance(written, dict):
            choices = _listed(written)
            return cls(examples=choices, one_of=tuple(map(scalar, choices)))
        if strangers := sorted(written.keys() - _FIELDS):
            raise ValueError(f"{strangers[0]!r} is none of {', '.join(sorted(_FIELDS))}")
        example = written.get("example")
        return cls(
            examples=() if example is None else (_frozen(example),),
            none_of=tuple(map(scalar, _listed(written.get("not", [])))),
            comparisons=tuple(
                (name, parse_formula(written[name])) for name in _COMPARISONS if name in written
            ),
            is_set=written.get("set"),
            has=written.get("has"),
            lacks=written.get("lacks"),
            items=written.get("items"),
        )

    @property
    def other_keys(self) -> list[str]:
        return [key.name for _, formula in self.comparisons for key in references(formula)]

    def holds(self, name: str, values: KeyValues) -> bool | None:
        value = values.get(name, UNKNOWN)
        if value is UNKNOWN:
            return None
        if value == "none":  # A facet's word for null.
            value = None
        if self.one_of:
            return _is_among(value, self.one_of)
        listed = value if isinstance(value, tuple) else (value,)
        if (
            _is_among(value, self.none_of)
            or self.is_set is (value is None)
            or (self.has is not None and self.has not in listed)
            or (self.lacks is not None and self.lacks in listed)
            or (self.items is not None and (value is None or len(listed) != self.items))
        ):
            return False
        for comparison, formula in self.comparisons:
            if (bound := compute(formula, values)) is UNKNOWN:
                return None
            if not isinstance(value, int | float) or bound is None:
                return False
            if not _COMPARISONS[comparison](value, bound):
                return False
        return True


Conditions = dict[str, Annotated[Condition, PlainValidator(Condition.parse)]]


def all_hold(conditions: Mapping[str, Condition], values: KeyValues) -> bool | None:
    verdict: bool | None = True
    for name, condition in conditions.items():
        if (holds := condition.holds(name, values)) is False:
            return False
        if holds is None:
            verdict = None
    return verdict


def keys_in(conditions: Mapping[str, Condition]) -> set[str]:
    return {key for name, condition in conditions.items() for key in (name, *condition.other_keys)}


def _is_among(value: KeyValue, choices: tuple[Scalar, ...]) -> bool:
    """A switch that is null is off."""
    return value in choices or (value is None and any(choice is False for choice in choices))


def _listed(written: Any) -> tuple[Any, ...]:
    return tuple(written) if isinstance(written, list) else (written,)


def _frozen(written: Any) -> Any:
    return tuple(written) if isinstance(written, list) else written
