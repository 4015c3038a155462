"""What became of each key between two releases."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

from uptake.domain.schema import EntryKind, EntryPoint, Schema, SchemaKey
from uptake.renames.detector import KeyRecord, RenameBasis, by_identity, find_renames


class KeyChangeKind(StrEnum):
    """The most harmful first."""

    REMOVED = "removed"
    RENAMED = "renamed"
    IGNORED = "ignored"  # it still parses, and is no longer read
    DEFAULT_CHANGED = "default_changed"
    ADDED = "added"


@dataclass(frozen=True, slots=True)
class KeyChange:
    """`before` is None for a key that was added, and `after` for one that was removed.

    For a key that is now ignored, `after` is its successor if it has one, and otherwise itself.
    """

    kind: KeyChangeKind
    name: str
    before: SchemaKey | None
    after: SchemaKey | None


def counterpart(entry: EntryPoint, other: Schema, own: Schema | None = None) -> EntryPoint | None:
    """The same entry point in another release: by one of its names, or else moved as it was.

    `own` is the schema that it is from. What that has too is another entry point.
    """
    for name in (entry.name, *entry.aliases):
        if found := other.entry_point(name):
            return found
    taken = {sibling.name for sibling in own.entry_points} if own else set()
    place = _place(entry)
    for depth in (1, 2):
        moved = [
            candidate
            for candidate in other.entry_points
            if _place(candidate)[-depth:] == place[-depth:] and candidate.name not in taken
        ]
        # Every recipe has its `main.py`, so a name alone is not enough where keys disagree.
        if len(moved) == 1 and _share_keys(entry, moved[0]):
            return moved[0]
    return None


def _place(entry: EntryPoint) -> list[str]:
    is_class = entry.kind is EntryKind.CLASS
    return entry.name.split(".") if is_class else entry.path.split("/")


def _share_keys(first: EntryPoint, second: EntryPoint) -> bool:
    shared = len(first.keys.keys() & second.keys.keys())
    return 2 * shared >= min(len(first.keys), len(second.keys))


def with_variants(entry: EntryPoint) -> EntryPoint:
    """With every key that any variant gives it. Where variants disagree, no default is known."""
    extra: dict[str, SchemaKey] = {}
    bare = dict(entry.keys.items())
    for variant in entry.variants:
        for name, key in variant.keys.items():
            if name not in bare and not same_default(extra.setdefault(name, key), key):
                extra[name] = replace(extra[name], default=None, default_is_known=False)
    return replace(entry, keys=bare | extra) if extra else entry


def key_changes(
    before: EntryPoint,
    after: EntryPoint,
    between: Sequence[EntryPoint] = (),
    unread_files: Collection[str] = (),
) -> list[KeyChange]:
    """A key that was renamed and has another default gives two changes.

    `between` are the releases on the way, through which a rename is followed. A key declared in
    one of the `unread_files` of either release is not said to have come or gone.
    """
    successors, kept = _successors(before, after, between), _by_any_name(after)
    changes = [
        change
        for key in before.keys.values()
        if key is not (now := kept.get(key.name)) and not _is_plumbing(key.name)
        for change in _fate(key, now, after, successors.get(key.name), unread_files)
    ]
    explained = {key.name for key in successors.values()}
    old_names = _by_any_name(before).keys()
    changes += [
        KeyChange(KeyChangeKind.ADDED, name, None, key)
        for name, key in after.keys.items()
        if name not in old_names
        and name not in explained
        and not _is_plumbing(name)
        and old_names.isdisjoint(key.aliases)
        and key.path not in unread_files
    ]
    order = list(KeyChangeKind)
    return sorted(changes, key=lambda change: (order.index(change.kind), change.name))


def same_default(old: SchemaKey, new: SchemaKey) -> bool:
    """Also where we cannot tell: two expressions, or one and a literal, may give one value."""
    if old.required or new.required:
        return old.required == new.required
    return not (old.default_is_known and new.default_is_known) or old.default == new.default


def _fate(
    key: SchemaKey,
    kept: SchemaKey | None,
    after: EntryPoint,
    successor: SchemaKey | None,
    unread_files: Collection[str],
) -> Iterator[KeyChange]:
    if kept is None and successor is None:
        is_inherited = (key.redeclared and after.open_part(key.name)) or any(
            part.is_known_to_define(key.name) for part in after.open_parts
        )
        section = f"{key.name}."
        is_now_a_section = key.default in (None, {}) and any(
            n.startswith(section) for n in after.keys
        )
        if not (is_inherited or is_now_a_section or key.path in unread_files):
            yield KeyChange(KeyChangeKind.REMOVED, key.name, key, None)
    elif kept is None:
        yield KeyChange(KeyChangeKind.RENAMED, key.name, key, successor)
    elif kept.read is False and key.read is not False:
        yield KeyChange(KeyChangeKind.IGNORED, key.name, key, successor or kept)
    now = kept or successor
    if now and now.read is not False and not same_default(key, now):
        yield KeyChange(KeyChangeKind.DEFAULT_CHANGED, key.name, key, now)


def _successors(
    before: EntryPoint, after: EntryPoint, between: Sequence[EntryPoint]
) -> dict[str, SchemaKey]:
    """By the name of a key of `before`. One step's rename is surer than a distant likeness."""
    live, kept = _live(after), _by_any_name(after)
    lost = [
        name
        for name, key in before.keys.items()
        if name not in live and (name not in kept or (key.read is not False and name in after.keys))
    ]
    if not lost:
        return {}
    direct = _renames(before, after)
    followed = {name: name for name in lost}
    for earlier, later in pairwise([before, *between, after] if between else []):
        if any(name in earlier.keys and not _is_live(later, name) for name in followed.values()):
            step = _renames(earlier, later)
            followed = {first: step.get(name, name) for first, name in followed.items()}
    found = {old: new if new in live else direct.get(old) for old, new in followed.items()}
    return {old: live[new] for old, new in found.items() if new in live and new}


def _renames(before: EntryPoint, after: EntryPoint) -> dict[str, str]:
    live, old_names = _live(after), before.keys.keys()
    gone = [_record(key) for name, key in before.keys.items() if name not in live]
    arrived = [_record(key) for name, key in live.items() if name not in old_names]
    renames = find_renames(gone, arrived)
    found = {rename.old.name: rename.new.name for rename in renames}
    sure = {rename.old.name for rename in renames if rename.basis is not RenameBasis.ALIKE}
    respelled, by_leaf = by_identity(arrived), defaultdict(list)
    for name in live:
        by_leaf[_chosen(name).rpartition(".")[2]].append(name)
        if _chosen(name) != name:
            by_leaf[name.rpartition(".")[2]].append(name)
    for old in gone:
        if old.identity in respelled:
            found[old.name] = respelled[old.identity].name
        elif old.name not in sure and "." in old.name:
            # Both spellings often stand side by side for a release or two.
            alike = by_leaf[old.name.rpartition(".")[2]]
            nested = [_record(live[name]) for name in alike if name.endswith(f".{old.name}")]
            for rename in find_renames([old], nested):
                found[old.name] = rename.new.name
            heirs = [name for name in alike if _is_heir(_record(live[name]), old)]
            if not nested and len(heirs) == 1:
                found[old.name] = heirs[0]
    return found


def _is_heir(key: KeyRecord, old: KeyRecord) -> bool:
    """A key that was kept only to forward to another has no default of its own."""
    chosen = KeyRecord(_chosen(key.name))
    is_forwarded = old.default == "null" and len(old.leaf_words) > 1
    is_near = bool(chosen.section_words) and chosen.section_words < old.section_words
    return is_forwarded and is_near and chosen.leaf_words == old.leaf_words


def _chosen(name: str) -> str:
    """`manager.name` stands for `manager`, once that has settings of its own."""
    return name.removesuffix(".name").removesuffix(".type")


def _by_any_name(entry: EntryPoint) -> dict[str, SchemaKey]:
    by_alias = {alias: key for key in entry.keys.values() for alias in key.aliases}
    return by_alias | dict(entry.keys.items())


def _is_plumbing(name: str) -> bool:
    """Hydra's `_target_` names the class that holds a section, and is no setting."""
    return name.endswith("_target_")


def _is_live(entry: EntryPoint, name: str) -> bool:
    return name in entry.keys and entry.keys[name].read is not False


def _live(entry: EntryPoint) -> dict[str, SchemaKey]:
    return {name: key for name, key in entry.keys.items() if key.read is not False}


def _record(key: SchemaKey) -> KeyRecord:
    default = key.default if isinstance(key.default, str) else json.dumps(key.default)
    known = default if key.default_is_known else None
    return _shared_record(key.name, known, help_digest=key.help_digest)


# Entry points and releases share most keys, and a record keeps the words of its name.
_shared_record = lru_cache(1 << 13)(KeyRecord)
