"""The settings of one input, and what their values mean whatever the method."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from uptake.domain.vocabulary import name_key
from uptake.options.configs.entries import MAX_KEY_CHARACTERS, MODULE_KEY, Entry, Reading
from uptake.options.words import snake, words
from uptake.queries.explain.records import Written

KeyPath = tuple[str, ...]
MAX_SHOWN = 300
# The lower clip bound of every framework that we read, unless it is set.
USUAL_CLIP = 0.2
_OFF = {"false", "no", "off", "none", "null", "~", "", "[]", "disable", "disabled"}
_ON = {"true", "yes", "on"}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_UPPER = {"high", "higher", "max"}
_LOWER = ("low", "lower", "min", "")
_STRENGTHS = {"use", "coef", "coeff", "beta"}


def path_of(key: str) -> KeyPath:
    """`--eps-clip-high` and `eps_clip_high` give the same."""
    return tuple(map(snake, key.split(".")))


def numbers(value: str) -> list[float]:
    """Empty unless the value is numbers only."""
    items = value[:MAX_SHOWN].lower().strip("[]()").replace(",", " ").split()
    return [*map(float, items)] if all(map(_NUMBER.fullmatch, items)) else []


def is_boolean(value: str) -> bool:
    return value.lower() in _ON or value.lower() in ("false", "no", "off")


def is_unset(value: str) -> bool:
    return value.lower() in _OFF


def is_off(value: str) -> bool:
    return is_unset(value) or max(numbers(value), default=1) <= 0


def same_value(one: str, other: str) -> bool:
    if numbers(one) or numbers(other):
        return numbers(one) == numbers(other)
    return name_key(one) == name_key(other)


@dataclass(frozen=True)
class Given:
    """A setting of the input. `value` is `true` for a flag that has none."""

    entry: Entry
    is_known: bool = True
    is_conditional: bool = False

    @cached_property
    def path(self) -> KeyPath:
        return path_of(self.entry.key)

    @property
    def is_flag(self) -> bool:
        return self.entry.key.startswith("--")

    @property
    def value(self) -> str:
        return self.entry.value[:MAX_SHOWN] or ("true" if self.is_flag else "")

    @cached_property
    def choices(self) -> list[str]:
        """The value, or each item of a list."""
        return re.findall(r"[^\s,\[\]()]+", self.value)[:10]

    def written(self) -> Written:
        key, value, line = self.entry
        value = value[:MAX_SHOWN]
        text = f"{key} {value}".strip() if self.is_flag else f"{key}={value}"
        text = value if key in (MODULE_KEY, "trainer", "function") else text
        return Written(key=key, value=self.value, text=text, line=line or None)


def _line(given: Given) -> int:
    return given.entry.line


class Config:
    """Of a key that is set twice, the last value counts."""

    def __init__(self, settings: Iterable[Given], programs: Iterable[Entry] = ()) -> None:
        last = {each.entry.key: each for each in settings}
        self.settings = {each.path: each for each in sorted(last.values(), key=_line)}
        self.programs = list({each[:2]: Given(each) for each in programs}.values())
        self.by_leaf: dict[str, list[Given]] = defaultdict(list)
        for each in self.settings.values():
            self.by_leaf[each.path[-1]].append(each)

    @classmethod
    def of(cls, reading: Reading) -> "Config":
        settings = (
            Given(each, each not in reading.unknown, each in reading.conditional)
            for each in reading.entries
            # Hydra deletes a key that has a tilde.
            if len(each.key) <= MAX_KEY_CHARACTERS and not each.key.startswith("~")
        )
        programs = (each for each in reading.programs if len(each.value) <= MAX_SHOWN)
        return cls(settings, programs)

    def is_idle(self, path: KeyPath) -> bool:
        """Whether the key's section is disabled, or it shapes a KL term that is switched off."""
        switches = (
            self.settings.get((*path[:depth], name))
            for depth in range(1, len(path))
            for name in ("enable", "enabled")
        )
        if any(each and each.is_known and is_off(each.value) for each in switches):
            return True
        return self._has_no_kl and "kl" in words(" ".join(path[-2:]))

    @cached_property
    def _has_no_kl(self) -> bool:
        """A KL term needs its switch and its coefficient; a framework may have several terms."""
        terms: dict[bool, list[bool]] = defaultdict(list)
        for path, each in self.settings.items():
            found = set(words(path[-1]))
            if "kl" in found and found & _STRENGTHS and (numbers(each.value) or "use" in found):
                terms["loss" in found].append(each.is_known and is_off(each.value))
        # A term that the input does not mention may be on, unless the input is all there is.
        return len(terms) == 2 and all(map(any, terms.values()))

    def is_above_lower_clip(self, given: Given) -> bool | None:
        """For an upper clip bound, whether it exceeds the lower one; None for any other key."""
        found, bounds = words(given.path[-1]), numbers(given.value)
        if _UPPER.isdisjoint(found) or not {"clip", "cliprange", "eps", "epsilon"} & set(found):
            return None
        if len(bounds) != 1:
            return len(bounds) == 2 and bounds[1] > bounds[0]
        for lower in _LOWER:
            leaf = "_".join(filter(None, (lower if word in _UPPER else word for word in found)))
            if other := self.settings.get((*given.path[:-1], leaf)):
                return any(bounds[0] > each for each in numbers(other.value))
        return bounds[0] > USUAL_CLIP
