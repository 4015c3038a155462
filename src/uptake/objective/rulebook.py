"""The rules of a profile that apply to one tree, and whether their code is still as it was read."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from uptake.catalog.profiles.fingerprints import ProfiledTree
from uptake.catalog.profiles.format import (
    KeyConstraint,
    Lack,
    ProfiledEntry,
    ProfiledKey,
    ProfileRule,
    Scoped,
)
from uptake.catalog.profiles.loading import AnchoredProfile
from uptake.catalog.profiles.values import UNKNOWN, KeyValue, Unknown, WrittenValue, items, scalar
from uptake.domain.anchors import AnchoredCode, Fingerprint

# A tree in which fewer of the anchors' symbols exist is another program.
MIN_SHARE_FOUND = 1 / 3


@dataclass(frozen=True, eq=False)
class EntryRules:
    """What holds for one entry point. A rule that needs a key which it lacks is left out."""

    entry: ProfiledEntry
    keys: dict[str, ProfiledKey]
    rules: list[ProfileRule]
    checks: list[KeyConstraint]
    lacked_methods: frozenset[str] = frozenset()

    @cached_property
    def by_facet(self) -> dict[str, list[ProfileRule]]:
        by_facet = defaultdict(list)
        for rule in self.rules:
            for facet in rule.gives:
                by_facet[facet].append(rule)
        return dict(by_facet)

    @cached_property
    def defaults(self) -> dict[str, KeyValue | Unknown]:
        written = {
            n: key.default if key.fixed is None else key.fixed for n, key in self.keys.items()
        }
        return {n: UNKNOWN if w is None else self.value(n, w) for n, w in written.items()}

    @cached_property
    def sections(self) -> dict[str, list[str]]:
        """The keys within each key that is a section."""
        return {
            name: [n for n, key in self.keys.items() if key.key.startswith(section.key + ".")]
            for name, section in self.keys.items()
            if section.section
        }

    @cached_property
    def fallbacks(self) -> dict[str, str]:
        return {name: key.default_from for name, key in self.keys.items() if key.default_from}

    def value(self, name: str, written: WrittenValue) -> KeyValue:
        separator = self.keys[name].separator
        return scalar(written) if separator is None else items(written, separator)


@dataclass(frozen=True)
class RuleCitation:
    """The code behind a rule. With `true_of`, that is where it was read: it has changed since."""

    commit: str
    code: AnchoredCode
    true_of: ProfiledTree | None = None


@dataclass(frozen=True, eq=False)
class Rulebook:
    """The rules of `read_in`, for a tree that is the same or the most like it."""

    anchored: AnchoredProfile
    read_in: ProfiledTree
    commit: str
    fingerprint: Fingerprint
    # By entry point and key, the defaults that have changed since.
    own_defaults: Mapping[tuple[str, str], WrittenValue] = field(default_factory=dict)
    # The keys that its schema no longer has.
    lost_keys: frozenset[str] = frozenset()

    @property
    def was_read(self) -> bool:
        return self.commit == self.read_in.commit

    @cached_property
    def entries(self) -> list[EntryRules]:
        return [self._rules_of(e) for e in self.anchored.profile.entries if self.applies(e)]

    @cached_property
    def lacks(self) -> list[Lack]:
        return [lack for lack in self.anchored.profile.lacks if self.applies(lack)]

    @cached_property
    def parts(self) -> list[ProfileRule | KeyConstraint | Lack]:
        """Everything anchored that is in force, once each."""
        in_force = {id(part) for entry in self.entries for part in (*entry.rules, *entry.checks)}
        in_force |= set(map(id, self.lacks))
        return [part for part in self.anchored.profile.anchored if id(part) in in_force]

    @cached_property
    def signature(self) -> tuple[object, ...]:
        """Equal for two trees of one profile in which the same rules and defaults are in force."""
        in_force = tuple(map(self.applies, self.anchored.profile.scoped))
        return in_force, frozenset(self.own_defaults.items())

    def applies(self, part: Scoped, entry: ProfiledEntry | None = None) -> bool:
        is_for_entry = not (entry and part.entries) or entry.name in part.entries
        return is_for_entry and self._positions[self.read_in.name] in self._span(part)

    def holds(self, part: ProfileRule | KeyConstraint | Lack) -> bool:
        """Whether its keys exist, and each anchor is as in a tree for which it was written."""
        names_lost_key = not isinstance(part, Lack) and not self.lost_keys.isdisjoint(part.keys)
        return self.was_read or not (names_lost_key or self.changed_anchors(part))

    def changed_anchors(self, part: ProfileRule | KeyConstraint | Lack) -> list[str]:
        trees = [self.anchored.trees[position] for position in self._span(part)]
        return [
            name
            for name in part.anchors
            if (identity := self.anchored.profile.anchors[name].identity) not in self.fingerprint
            or _digest(self.fingerprint, identity)
            # That a symbol was once missing does not excuse its loss.
            not in {_digest(self.read_in.anchors, identity)}
            | {code.digest for tree in trees if (code := tree.anchors[identity])}
        ]

    def cite(self, part: ProfileRule | KeyConstraint | Lack) -> RuleCitation | None:
        holds = self.holds(part)
        found = self.fingerprint if holds else self.read_in.anchors
        for name in part.anchors:
            if code := found.get(self.anchored.profile.anchors[name].identity):
                if holds:
                    return RuleCitation(self.commit, code)
                return RuleCitation(self.read_in.commit, code, self.read_in)
        return None

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {tree.name: position for position, tree in enumerate(self.anchored.trees)}

    def _span(self, part: Scoped) -> range:
        positions = self._positions
        end = positions[part.before] if part.before else len(positions)
        return range(positions[part.since] if part.since else 0, end)

    def _rules_of(self, entry: ProfiledEntry) -> EntryRules:
        profile, keys = self.anchored.profile, {}
        for name, variants in profile.keys.items():
            if key := next((variant for variant in variants if self.applies(variant, entry)), None):
                own = self.own_defaults.get((entry.name, name))
                keys[name] = key if own is None else key.model_copy(update={"default": own})
        visible = set(keys)
        if entry.section:
            visible = {n for n, key in keys.items() if key.key.startswith(f"{entry.section}.")}
            keys = {name: _seen_from(entry.section, key) for name, key in keys.items()}
        return EntryRules(
            entry,
            keys,
            [r for r in profile.rules if self.applies(r, entry) and r.keys <= keys.keys()],
            [c for c in profile.checks if self.applies(c, entry) and c.keys <= visible],
            frozenset(
                slug for lack in self.lacks if self.applies(lack, entry) for slug in lack.methods
            ),
        )


def _seen_from(section: str, key: ProfiledKey) -> ProfiledKey:
    """A file that holds one section types its keys bare, and says nothing of the others."""
    prefix = f"{section}."
    if not key.key.startswith(prefix):
        return key.model_copy(update={"default": None, "default_from": None})
    also = tuple(spelling.removeprefix(prefix) for spelling in key.also)
    return key.model_copy(update={"key": key.key.removeprefix(prefix), "also": also})


def rulebook_for(
    anchored: AnchoredProfile, commit: str, fingerprint: Fingerprint
) -> Rulebook | None:
    """None where the tree is not what the profile is about, or was not compared with it."""
    for tree in anchored.trees:
        if tree.commit == commit:
            return Rulebook(anchored, tree, commit, tree.anchors)

    def likeness(tree: ProfiledTree) -> int:
        return sum(
            _digest(tree.anchors, identity) == _digest(fingerprint, identity)
            for identity in tree.anchors
        )

    nearest = max(reversed(anchored.trees), key=likeness)
    expected = [identity for identity, code in nearest.anchors.items() if code]
    found = sum(fingerprint.get(identity) is not None for identity in expected)
    if not found or found < MIN_SHARE_FOUND * len(expected):
        return None
    return Rulebook(anchored, nearest, commit, fingerprint)


def _digest(fingerprint: Fingerprint, identity: str) -> str | None:
    code = fingerprint.get(identity)
    return code.digest if code else None
