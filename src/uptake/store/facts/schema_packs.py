"""The format of a framework's schemas: what two releases or entry points share is kept once.

A pack is compressed JSON Lines, and a value refers to another by its line's number. The last line
lists the commits. Source lines are kept apart from their keys, and as differences, because they
move in every release while the keys stay. Only the lines that a reader asks for are parsed.
"""

import json
import lzma
from collections.abc import (
    Collection,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Sequence,
    ValuesView,
)
from dataclasses import fields
from functools import cache, lru_cache, partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from uptake.domain.schema import (
    EntryKind,
    EntryPoint,
    Loader,
    OpenPart,
    Schema,
    SchemaKey,
    SchemaVariant,
    UnknownKeys,
)
from uptake.domain.schema_packs import SchemaNames, SchemaPack
from uptake.domain.trees import Mount

_ENUMS = {"kind": EntryKind, "loader": Loader, "unknown_keys": UnknownKeys}
_PARTS = {"entry_points": EntryPoint, "variants": SchemaVariant, "open_parts": OpenPart}
# The default preset takes ten times as long on text as repetitive as this.
_FILTER = {"id": lzma.FILTER_LZMA2, "preset": 3, "pb": 0}
_SMALLEST_WINDOW, _LARGEST_WINDOW = 1 << 12, 1 << 24
# A server holds every framework's reader, so what it keeps of each is bounded.
_KEYS_KEPT = 20_000
_TABLES_KEPT = 128
_encode = json.JSONEncoder(separators=(",", ":")).encode


class PackedTree(NamedTuple):
    """`line` is the last that its schema needs. One that is not whole is read again."""

    line: int
    is_whole: bool
    mounts: Sequence[Mount] = ()


class PackReader:
    def __init__(self, lines: list[bytes]) -> None:
        *self.lines, last = lines
        self.trees = {
            commit: PackedTree(line, is_whole, [Mount(*mount) for mount in mounts])
            for commit, (line, is_whole, mounts) in json.loads(last).items()
        }
        self._key_fields = cache(partial(self._fields, SchemaKey))
        self._record = cache(lambda record, line: record(**self._fields(record, line)))
        self._key = lru_cache(_KEYS_KEPT)(
            lambda key, at: SchemaKey(**self._key_fields(key), line=at)
        )
        self.keys = lru_cache(_TABLES_KEPT)(self._keys)

    @classmethod
    def of(cls, pack: SchemaPack | None) -> "PackReader":
        return cls(lzma.decompress(pack.schemas).split(b"\n") if pack else [b"{}"])

    def schema(self, commit: str) -> Schema | None:
        """None where that commit has not been read."""
        tree = self.trees.get(commit)
        return self._record(Schema, tree.line) if tree else None

    def _keys(self, table: int, source_lines: int) -> dict[str, SchemaKey]:
        numbers = (accumulate(json.loads(self.lines[line])) for line in (table, source_lines))
        return {key.name: key for key in map(self._key, *numbers)}

    def names(self, commits: Sequence[str]) -> SchemaNames:
        found, seen_tables, seen_keys = SchemaNames({}, {}), set(), set[int]()
        for commit in reversed(commits):
            for entry in (self.schema(commit) or Schema()).entry_points:
                for name in (entry.name, *entry.aliases):
                    found.entry_points.setdefault(name, entry.path)
                for keys in (entry.keys, *(variant.keys for variant in entry.variants)):
                    assert isinstance(keys, _PackedKeys)
                    if keys.table not in seen_tables:
                        seen_tables.add(keys.table)
                        new = set(accumulate(json.loads(self.lines[keys.table]))) - seen_keys
                        seen_keys |= new
                        for key in sorted(new):
                            found.keys.setdefault(self._key_fields(key)["name"], commit)
        return found

    def _fields(self, record: type, line: int) -> dict[str, Any]:
        """A field that a later release has dropped is left out."""
        stored, defaults = json.loads(self.lines[line]), _defaults(record)
        found = {}
        for name in stored.keys() & defaults.keys():
            value = stored[name]
            if name == "keys":
                value = _PackedKeys(self, *value)
            elif part := _PARTS.get(name):
                value = tuple(self._record(part, inner) for inner in value)
            elif name in _ENUMS:
                value = _ENUMS[name](value)
            elif defaults[name] == ():
                value = tuple(value)
            found[name] = value
        return found


class _PackedKeys(Mapping[str, SchemaKey]):
    def __init__(self, pack: PackReader, table: int, source_lines: int) -> None:
        self._pack, self.table, self._source_lines = pack, table, source_lines

    @property
    def _keys(self) -> dict[str, SchemaKey]:
        return self._pack.keys(self.table, self._source_lines)

    def __getitem__(self, name: str) -> SchemaKey:
        return self._keys[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __contains__(self, name: object) -> bool:
        return name in self._keys

    def keys(self) -> KeysView[str]:
        return self._keys.keys()

    def values(self) -> ValuesView[SchemaKey]:
        return self._keys.values()

    def items(self) -> ItemsView[str, SchemaKey]:
        return self._keys.items()

    def __len__(self) -> int:
        return len(self._keys)


class PackWriter:
    """Continues `earlier`, of which it keeps the commits `kept`. Add the default branch last."""

    def __init__(self, earlier: SchemaPack | None = None, kept: Collection[str] = ()) -> None:
        reader = PackReader.of(earlier)
        self.trees = {
            commit: tree
            for commit, tree in reader.trees.items()
            if commit in kept and tree.is_whole
        }
        needed = max((tree.line + 1 for tree in self.trees.values()), default=0)
        self._numbers = {text.decode(): n for n, text in enumerate(reader.lines[:needed])}
        # Most keys of a tree are the same objects in several of its entry points.
        self._seen: dict[int, int] = {}

    def add(
        self, commit: str, schema: Schema, is_whole: bool = True, mounts: Sequence[Mount] = ()
    ) -> None:
        self._seen.clear()
        self.trees[commit] = PackedTree(self._record(schema), is_whole, mounts)

    def finish(self, reader_version: int, content: str, commits: Sequence[str]) -> SchemaPack:
        """`commits` are oldest first."""
        lines = [*self._numbers, _encode(self.trees)]
        names = PackReader([line.encode() for line in lines]).names(commits)
        listing = _compressed([_encode([names.keys, names.entry_points])])
        return SchemaPack(reader_version, content, listing, _compressed(lines))

    def _record(self, record: object, without: str = "") -> int:
        stored = {}
        kind: type = type(record)
        for name, default in _defaults(kind).items():
            value = getattr(record, name)
            if name == without or value is default or (default in ((), "") and not value):
                continue
            if name == "keys":
                value = self._keys(value.values())
            elif name in _PARTS:
                value = [self._record(part) for part in value]
            stored[name] = value
        return self._line(stored)

    def _keys(self, keys: Collection[SchemaKey]) -> list[int]:
        for key in keys:
            if id(key) not in self._seen:
                self._seen[id(key)] = self._record(key, without="line")
        columns = [self._seen[id(key)] for key in keys], [key.line for key in keys]
        return [self._line([b - a for a, b in pairwise([0, *column])]) for column in columns]

    def _line(self, value: object) -> int:
        return self._numbers.setdefault(_encode(value), len(self._numbers))


def unpack_names(names: bytes) -> SchemaNames:
    return SchemaNames(*json.loads(lzma.decompress(names)))


def _compressed(lines: Iterable[str]) -> bytes:
    content = "\n".join(lines).encode()
    # Clearing a large window costs more than compressing a small text.
    window = min(max(len(content), _SMALLEST_WINDOW), _LARGEST_WINDOW)
    return lzma.compress(content, filters=[_FILTER | {"dict_size": window}])


@cache
def _defaults(record: type) -> dict[str, object]:
    return {field.name: field.default for field in fields(record)}
