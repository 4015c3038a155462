"""A key's history: what each release did to it, followed through its renames."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from uptake.domain.schema import EntryPoint, Schema, SchemaKey
from uptake.queries.framework.targets import Target, releases
from uptake.queries.option.records import KeyEvent, default_in_words, shown
from uptake.queries.option.schemas import schema_of, source_url
from uptake.queries.snapshot import Snapshot
from uptake.renames.key_changes import (
    KeyChange,
    KeyChangeKind,
    counterpart,
    key_changes,
    with_variants,
)

_ENDINGS = (KeyChangeKind.REMOVED, KeyChangeKind.RENAMED)


@dataclass(frozen=True)
class _Appearance:
    """An entry point in one version. `index` counts the framework's versions."""

    index: int
    target: Target
    schema: Schema
    entry: EntryPoint


@dataclass(frozen=True)
class _ReleaseStep:
    """The changes between two appearances, under both the old name and the new."""

    before: _Appearance
    after: _Appearance
    changes: dict[str, list[KeyChange]]


class EntryPointHistory:
    def __init__(self, snapshot: Snapshot, target: Target, entry: EntryPoint) -> None:
        self._snapshot, self._own = snapshot, schema_of(snapshot, target)
        known = [*releases(snapshot, target.framework.name), None]
        self._versions = [Target(target.framework, release) for release in known]
        self._now = known.index(target.release)
        earlier = list(self._follow(entry, range(self._now - 1, -1, -1)))
        self._appearances = [*earlier[::-1], *self._follow(entry, range(self._now, len(known)))]
        self._steps = [self._step(*pair) for pair in pairwise(self._appearances)]

    def of(self, key: str) -> list[KeyEvent]:
        """Oldest first."""
        if not self._appearances:
            return []
        events, name = [], key
        for step in reversed([step for step in self._steps if step.after.index <= self._now]):
            changes = [c for c in step.changes.get(name, ()) if (c.after or c).name == name]
            events += [self._event(step, change) for change in reversed(changes)]
            name = next((c.name for c in changes if c.kind is KeyChangeKind.RENAMED), name)
        events = [*self._arrival(name), *reversed(events)]
        name = key
        for step in (step for step in self._steps if step.after.index > self._now):
            changes = [change for change in step.changes.get(name, ()) if change.name == name]
            events += [self._event(step, change) for change in changes]
            moved = (c.after for c in changes if c.kind is KeyChangeKind.RENAMED and c.after)
            name = next((new.name for new in moved), name)
        return [*events, *self._departure(name)]

    def former_keys(self, matches: Callable[[str], bool]) -> list[KeyEvent]:
        """The last removal or rename of each key that it once had, up to this version."""
        return list(
            {
                name: self._event(step, change)
                for step in self._steps
                if step.after.index <= self._now
                for name, changes in step.changes.items()
                for change in changes
                if change.name == name and change.kind in _ENDINGS and matches(name)
            }.values()
        )

    def _follow(self, entry: EntryPoint, indexes: Sequence[int]) -> Iterator[_Appearance]:
        own = self._own
        for index in indexes:
            schema = schema_of(self._snapshot, self._versions[index])
            if schema and (found := counterpart(entry, schema, own)):
                entry, own = found, schema
                yield _Appearance(index, self._versions[index], schema, found)

    def _step(self, before: _Appearance, after: _Appearance) -> _ReleaseStep:
        kept: dict[tuple[str, str, str], _ReleaseStep] = self._snapshot.store(__name__)
        place = before.target.spec, after.target.spec, before.entry.path + before.entry.name
        if place not in kept:
            unread = {*before.schema.unread_files, *after.schema.unread_files}
            by_name = defaultdict(list)
            if before.entry is not after.entry:
                entries = with_variants(before.entry), with_variants(after.entry)
                for change in key_changes(*entries, unread_files=unread):
                    for name in {change.name, (change.after or change).name}:
                        by_name[name].append(change)
            kept[place] = _ReleaseStep(before, after, dict(by_name))
        return kept[place]

    def _event(self, step: _ReleaseStep, change: KeyChange) -> KeyEvent:
        event = key_event(self._snapshot, change, step.before.target, step.after.target)
        if step.after.index - step.before.index > 1:
            event.summary += f", at some time after {step.before.target.label}"
        return event

    def _arrival(self, name: str) -> Iterator[KeyEvent]:
        first = self._appearances[0]
        if key := _key_of(first.entry, name):
            change = KeyChange(KeyChangeKind.ADDED, name, None, key)
            event = key_event(self._snapshot, change, first.target, first.target)
            is_new = first.index and schema_of(self._snapshot, self._versions[first.index - 1])
            event.summary = (
                f"Came with {first.entry.name}"
                if is_new
                else "In the earliest version that we read"
            )
            yield event

    def _departure(self, name: str) -> Iterator[KeyEvent]:
        last = self._appearances[-1]
        for later in self._versions[last.index + 1 : last.index + 2]:
            schema = schema_of(self._snapshot, later)
            is_gone = schema and last.entry.path not in schema.unread_files
            if is_gone and (key := _key_of(last.entry, name)):
                change = KeyChange(KeyChangeKind.REMOVED, name, key, None)
                event = key_event(self._snapshot, change, last.target, later)
                event.summary = f"Went with {last.entry.name}"
                yield event


def key_event(snapshot: Snapshot, change: KeyChange, before: Target, after: Target) -> KeyEvent:
    """It links to the key as the change left it or, if it is gone, as it last stood."""
    old, new = change.before, change.after
    use = new.name if old and new and new.name != old.name else None
    summary = {
        KeyChangeKind.ADDED: "Added",
        KeyChangeKind.REMOVED: "Removed",
        KeyChangeKind.RENAMED: f"Renamed from {change.name} to {use}",
        KeyChangeKind.IGNORED: "No longer read" + (f"; use {use}" if use else ""),
    }.get(change.kind, "")
    defaults = {}
    if old and new and change.kind is KeyChangeKind.DEFAULT_CHANGED:
        summary = f"Default changed from {default_in_words(old)} to {default_in_words(new)}"
        defaults = {"before": shown(old.default), "after": shown(new.default)}
    elif new and new.redeclared and not old:
        summary = "Declared here, no longer only by a dependency"
    key, side = (new, after) if new else (old, before)
    return KeyEvent(
        change=change.kind,
        key=change.name,
        release=after.release.tag if after.release and not after.copy else None,
        date=after.release.date if after.release and not after.copy else None,
        use=use,
        summary=summary,
        url=source_url(snapshot, side, key.path, key.line) if key else None,
        **defaults,
    )


def _key_of(entry: EntryPoint, name: str) -> SchemaKey | None:
    tables = (entry.keys, *(variant.keys for variant in entry.variants))
    return next((keys[name] for keys in tables if name in keys), None)
