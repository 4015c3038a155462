"""The schema of a target: stored for a release or the default branch, or read on the spot."""

from uptake.domain.schema import EntryPoint, Schema
from uptake.domain.schema_packs import SchemaNames
from uptake.queries.framework.targets import Target, releases
from uptake.queries.snapshot import Snapshot
from uptake.renames.key_changes import counterpart
from uptake.store.facts.schema_packs import PackReader
from uptake.store.facts.schemas import load_names, load_pack

# A server keeps this many, as each grows with the entry points that are looked at.
_MAX_KEPT = 24


def schema_of(snapshot: Snapshot, target: Target) -> Schema | None:
    """None where it has not been read. One with no entry point was read, and none was found."""
    if target.copy and target.copy.schema is not None:
        return target.copy.schema
    commit, kept = commit_of(target), snapshot.store("schemas")
    if (schema := kept.get((target.framework.name, commit))) is None:
        if len(kept) >= _MAX_KEPT:
            kept.clear()
        schema = pack_of(snapshot, target.framework.name).schema(commit or "")
        kept[target.framework.name, commit] = schema
    return schema


def entry_points_between(
    snapshot: Snapshot, entry: EntryPoint, before: Target, after: Target
) -> list[EntryPoint]:
    """`entry` of `before`, in each release on the way to `after`: what `key_changes` follows."""
    known = releases(snapshot, before.framework.name)
    if before.framework.name != after.framework.name or before.release not in known:
        return []
    start = known.index(before.release)
    end = known.index(after.release) + bool(after.copy) if after.release else len(known)
    way = known[start + 1 : end] if start < end else known[start - 1 : end : -1] if start else []
    pack, found = pack_of(snapshot, before.framework.name), [entry]
    for release in way:
        if (schema := pack.schema(release.commit)) and (later := counterpart(found[-1], schema)):
            found.append(later)
    return found[1:]


def commit_of(target: Target) -> str | None:
    """The commit that the lines of its schema are in. None for a folder."""
    if target.copy and target.copy.schema is not None:
        return target.copy.commit
    return target.release.commit if target.release else target.framework.head


def pack_of(snapshot: Snapshot, framework: str) -> PackReader:
    packs: dict[str, PackReader] = snapshot.store("schema packs")
    if framework not in packs:
        packs[framework] = PackReader.of(load_pack(snapshot.connection, framework, or_starter=True))
    return packs[framework]


def schema_names(snapshot: Snapshot) -> dict[str, SchemaNames]:
    """By framework, over all its releases."""
    return snapshot.remember(_load_names)


def _load_names(snapshot: Snapshot) -> dict[str, SchemaNames]:
    return load_names(snapshot.connection)
