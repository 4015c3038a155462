"""The stored settings of a framework's methods, in a form that an input can be compared with."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from uptake.domain.findings import Implementation, ReleaseState
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Status, Tier, name_key
from uptake.options.configs.entries import MODULE_KEY
from uptake.options.words import words
from uptake.queries.explain.config import Given, KeyPath, is_boolean, numbers, path_of, same_value
from uptake.queries.framework.targets import Target, releases
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot
from uptake.renames.setting_changes import SettingStep, setting_steps
from uptake.status.case import CodeFindings

SWITCH_WORDS = {"use", "enable", "enabled"}


class Kind(Enum):
    PROGRAM = auto()  # an entry point, trainer or function
    SWITCH = auto()
    CHOICE = auto()
    AMOUNT = auto()  # a number, or any value at all


@dataclass(frozen=True)
class Way:
    """One stored setting. `is_first` marks the one that selects the method."""

    setting: Setting
    is_first: bool

    @cached_property
    def path(self) -> KeyPath:
        return path_of(self.setting.key)

    @cached_property
    def kind(self) -> Kind:
        value = self.setting.value
        if self.setting.key == MODULE_KEY or "(...)" in self.setting.text:
            return Kind.PROGRAM
        if is_boolean(value):
            return Kind.SWITCH
        return Kind.AMOUNT if numbers(value) or value[:1] in "<$[" else Kind.CHOICE

    @property
    def is_default(self) -> bool:
        return same_value(self.setting.value, self.setting.default or "")

    @property
    def owner(self) -> str:
        """`GRPO` for a field of `GRPOConfig`."""
        name, call, _ = self.setting.text.partition("Config(")
        return name if call else ""

    def gates(self, other: "Way") -> bool:
        """Whether this switch enables what the other chooses: `x_y_enable` and `x_y_type`."""
        if (self.kind, other.kind) != (Kind.SWITCH, Kind.CHOICE) or self.path[:-1] != other.path[
            :-1
        ]:
            return False
        return self.path != other.path and self.shares_stem(other)

    def shares_stem(self, other: "Way") -> bool:
        stems = [[w for w in words(way.path[-1]) if w not in SWITCH_WORDS] for way in (self, other)]
        return len(stems[0]) >= 2 and stems[0][:2] == stems[1][:2]


@dataclass(frozen=True)
class Offer:
    """A method in one release, or with no `release` on the default branch."""

    release: str | None
    is_usable: bool
    tier: Tier | None
    ways: tuple[Way, ...]
    ignored_keys: tuple[str, ...]

    @classmethod
    def of(cls, release: str | None, row: Implementation | ReleaseState) -> "Offer":
        is_usable = row.status == Status.AVAILABLE if release else row.status in IN_THE_CODE
        ways = (Way(each, not index) for index, each in enumerate(row.settings))
        ignored = row.ignored_keys if isinstance(row, ReleaseState) else ()
        return cls(release, is_usable, row.tier, tuple(ways), ignored)


NO_OFFER = Offer(None, False, None, (), ())


class Offers:
    """`here` is the target's own, and `elsewhere` its other releases', the nearest first.

    A method with parts is left out, because its parts say more than it does.
    """

    def __init__(self, snapshot: Snapshot, target: Target) -> None:
        known = every_method(snapshot)
        self.wholes = {each.part_of for each in known.values()}
        tags = [*(each.tag for each in releases(snapshot, target.framework.name)), None]
        at = tags.index(target.release.tag if target.release else None)
        nearest = [tags[i] for i in sorted(range(len(tags)), key=lambda i: (i > at, abs(i - at)))]
        self.later = tags[at + 1 :]
        self.renames: dict[str, list[SettingStep]] = {}
        self.here: dict[str, Offer] = defaultdict(lambda: NO_OFFER)
        self.elsewhere: dict[str, list[Offer]] = defaultdict(list)
        self.slugs_by_leaf: dict[str, set[str]] = defaultdict(set)
        self.names: dict[str, set[str]] = {}
        for slug, found in found_in(snapshot, target).items():
            if slug in known and slug not in self.wholes:
                rows = {tag: found.states.get(tag) if tag else found.implementation for tag in tags}
                self.names[slug] = {*map(name_key, (known[slug].name, *known[slug].aliases))}
                self._add(slug, [(tag, rows[tag]) for tag in nearest if rows.get(tag)], tags[at])
                self.renames[slug] = _renames(found, tags)
        self.sections = {name for names in self.names.values() for name in names}
        self.ways = [way for each in self.here.values() if each.is_usable for way in each.ways]

    def _add(self, slug: str, rows: list[tuple[str | None, Any]], here: str | None) -> None:
        seen = []
        for tag, row in rows:
            if tag != here and row.settings in seen:
                continue
            offer = Offer.of(tag, row)
            if tag == here:
                self.here[slug] = offer
            elif offer.is_usable:
                self.elsewhere[slug].append(offer)
            seen += [row.settings] if offer.is_usable else []
            for path in (*(way.path for way in offer.ways), *map(path_of, offer.ignored_keys)):
                self.slugs_by_leaf[path[-1]].add(slug)

    def is_key(self, given: Given, key: str) -> bool:
        """A file that is merged into a larger config holds only the end of a key."""
        stored = path_of(key)
        if key.startswith("--") and (given.is_flag or "_" not in stored[-1]):
            return given.path == stored
        own = given.path
        if own[-1] in SWITCH_WORDS and stored[-1] not in SWITCH_WORDS and len(own) > 1:
            own = own[:-1]
        shorter, longer = sorted(map(self._without_section, (own, stored)), key=len)
        is_telling = len(shorter) > 1 or "_" in shorter[0]
        return shorter == longer or (is_telling and longer[-len(shorter) :] == shorter)

    def way_of(self, given: Given, offer: Offer) -> Way | None:
        """The stored setting with this key and, where it is a choice, this value."""
        for way in offer.ways:
            if way.kind is not Kind.PROGRAM and self.is_key(given, way.setting.key):
                chosen = any(same_value(each, way.setting.value) for each in given.choices)
                if way.kind is not Kind.CHOICE or chosen:
                    return way
        return None

    def _without_section(self, path: KeyPath) -> KeyPath:
        """A config with a section per algorithm has the same keys under `grpo` and `ppo`."""
        return path[1:] if len(path) > 1 and path[0] in self.sections else path


def _renames(found: CodeFindings, tags: list[str | None]) -> list[SettingStep]:
    """Those that pages show, then those of the default branch, whose release is empty."""
    states = [found.states[tag] for tag in tags if tag in found.states]
    steps = list(setting_steps(states))
    if branch := found.implementation:
        now = ReleaseState(branch.method, "", "", Status.AVAILABLE, settings=branch.settings)
        steps += [step for step in setting_steps([*states, now]) if not step.release]
    return [step for step in steps if step.basis]
