"""The keys that differ between two versions of one framework."""

from pydantic import Field

from uptake.queries.base import Record
from uptake.queries.framework.targets import Target
from uptake.queries.option.history import key_event
from uptake.queries.option.listing import find_entry_point
from uptake.queries.option.records import ChangedKey
from uptake.queries.option.schemas import entry_points_between, schema_of
from uptake.queries.snapshot import Snapshot
from uptake.renames.key_changes import KeyChangeKind, counterpart, key_changes, with_variants


class KeyComparison(Record):
    """Each list has the most central entry point's keys first."""

    not_compared: str | None = Field(default=None, description="Why all the lists are empty.")
    removed: list[ChangedKey] = Field(default_factory=list)
    renamed: list[ChangedKey] = Field(default_factory=list)
    ignored: list[ChangedKey] = Field(default_factory=list, description="Parsed, and now unread.")
    default_changed: list[ChangedKey] = Field(default_factory=list)
    added: list[ChangedKey] = Field(default_factory=list)
    entry_points_compared: list[str] = Field(default_factory=list)
    entry_points_moved: dict[str, str] = Field(default_factory=dict)
    entry_points_removed: list[str] = Field(default_factory=list)
    entry_points_added: list[str] = Field(default_factory=list)
    unread_files: list[str] = Field(default_factory=list, description="On either side.")

    @property
    def groups(self) -> dict[str, list[ChangedKey]]:
        return {
            "Keys removed": self.removed,
            "Keys renamed": self.renamed,
            "Keys that still parse, and are no longer read": self.ignored,
            "Defaults changed": self.default_changed,
            "Keys added": self.added,
        }


def compare_keys(
    snapshot: Snapshot, before: Target, after: Target, entry: str | None = None
) -> KeyComparison | None:
    """None for two frameworks, whose keys have nothing to do with each other, unlike a fork's."""
    families = {side.framework.upstream or side.framework.name for side in (before, after)}
    if len(families) > 1 and not (before.tree and after.tree and not before.framework.as_of):
        return None
    old, new = schema_of(snapshot, before), schema_of(snapshot, after)
    if old is None or new is None:
        label = (after if old else before).label
        return KeyComparison(not_compared=f"The keys of {label} have not been read.")
    if not (old.entry_points and new.entry_points):
        label = (after if old.entry_points else before).label
        return KeyComparison(not_compared=f"We found no entry point with keys in {label}.")
    result = KeyComparison(unread_files=sorted({*old.unread_files, *new.unread_files}))
    merged: dict[tuple[KeyChangeKind, str, str], ChangedKey] = {}
    reached = set()
    for was in [find_entry_point(old, before, entry)] if entry else old.entry_points:
        if (now := counterpart(was, new, old)) is None:
            result.entry_points_removed.append(was.name)
            continue
        reached.add(now.name)
        result.entry_points_compared.append(was.name)
        if was.name not in (now.name, *now.aliases):
            result.entry_points_moved[was.name] = now.name
        between = entry_points_between(snapshot, was, before, after)
        for change in key_changes(
            with_variants(was), with_variants(now), between, result.unread_files
        ):
            event = key_event(snapshot, change, before, after)
            identity = change.kind, change.name, event.summary
            if identity not in merged:
                merged[identity] = ChangedKey(**vars(event), entry_points=[])
                getattr(result, change.kind).append(merged[identity])
            merged[identity].entry_points.append(was.name)
    if not entry:
        result.entry_points_added = [e.name for e in new.entry_points if e.name not in reached]
    return result
