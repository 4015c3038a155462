"""The schema of a target: stored for a release or the default branch, or read on the spot."""

from uptake.domain.schema import Schema
from uptake.domain.schema_packs import SchemaNames
from uptake.queries.framework.targets import Target
from uptake.queries.snapshot import Snapshot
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
