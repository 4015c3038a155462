"""What earlier releases say of a key that this one lacks."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from uptake.checking.entry_points import EntryPoints
from uptake.checking.lookup import KeyLookup
from uptake.configs.records import GivenSetting
from uptake.domain.schema import EntryPoint, Schema, SchemaKey
from uptake.renames.key_changes import KeyChange, KeyChangeKind, counterpart, key_changes


@dataclass(eq=False)
class ReleaseKeys:
    """A release's schema, loaded when it is first needed. The others come nearest first."""

    label: str
    load: Callable[[], Schema | None]
    earlier: Sequence["ReleaseKeys"] = ()
    # False where it stands in for a version that we have not read, such as a dev version.
    is_exact: bool = True
    later: Sequence["ReleaseKeys"] = ()
    _changes: dict[tuple[KeyLookup, KeyLookup], list[KeyChange]] = field(default_factory=dict)

    @cached_property
    def entry_points(self) -> EntryPoints | None:
        schema = self.load()
        return EntryPoints(schema) if schema and schema.entry_points else None

    def lookup(
        self, entry: EntryPoint, settings: list[GivenSetting], of: "ReleaseKeys"
    ) -> KeyLookup | None:
        """For this release's form of an entry point `of` another."""
        home = of.entry_points.schema if of.entry_points else None
        if self.entry_points and (own := counterpart(entry, self.entry_points.schema, home)):
            return self.entry_points.lookup(own, settings)
        return None

    def changes_since(
        self, old: "ReleaseKeys", before: KeyLookup, now: KeyLookup, settings: list[GivenSetting]
    ) -> list[KeyChange]:
        if (before, now) not in self._changes:
            labels = [release.label for release in self.earlier]
            way = self.earlier[: labels.index(old.label)] if old.label in labels else []
            lookups = (release.lookup(now.entry, settings, self) for release in reversed(way))
            between = [lookup.entry for lookup in lookups if lookup]
            ends = (release.entry_points for release in (old, self))
            unread = {path for end in ends if end for path in end.schema.unread_files}
            self._changes[before, now] = key_changes(before.entry, now.entry, between, unread)
        return self._changes[before, now]


@dataclass(frozen=True)
class FormerKey:
    """`release` is the last that we know to have read it."""

    key: SchemaKey
    release: str
    successor: SchemaKey | None


@dataclass
class KeyHistory:
    """`origin` is the release that a config is moving from, and its entry point there."""

    release: ReleaseKeys
    lookup: KeyLookup
    settings: list[GivenSetting]
    origin: tuple[ReleaseKeys, KeyLookup] | None = None

    @cached_property
    def _past(self) -> list[tuple[ReleaseKeys, KeyLookup]]:
        if self.origin:
            return [self.origin]
        found = (
            (old, old.lookup(self.lookup.entry, self.settings, self.release))
            for old in self.release.earlier
        )
        return [(old, lookup) for old, lookup in found if lookup]

    def first_later(self, setting: GivenSetting) -> str | None:
        """The release that brings in a key that the newest declares as its own."""

        def declares(release: ReleaseKeys) -> bool:
            lookup = release.lookup(self.lookup.entry, self.settings, self.release)
            key = lookup.find(setting) if lookup else None
            return bool(key and not key.redeclared)

        later = self.release.later
        if not later or not declares(later[-1]):
            return None
        return later[bisect_left(later, True, key=declares)].label

    def former(self, setting: GivenSetting) -> FormerKey | None:
        for old, before in self._past:
            name = before.name_of(setting)
            key = before.find(setting) or before.holder(name)
            if key and (key.read is not False or not self.lookup.knows(setting)):
                changes = self.release.changes_since(old, before, self.lookup, self.settings)
                change = next((change for change in changes if change.name == key.name), None)
                if not change or change.kind is KeyChangeKind.DEFAULT_CHANGED:
                    return None
                has_moved = change.after and change.after.name != key.name
                return FormerKey(key, old.label, change.after if has_moved else None)
        return None
