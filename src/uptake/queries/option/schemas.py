"""The schema of a target: stored for a release or the default branch, or read on the spot."""

from uptake.domain.frameworks import permalink
from uptake.domain.schema import EntryPoint, Schema
from uptake.domain.schema_packs import SchemaNames
from uptake.queries.framework.targets import Target, releases
from uptake.queries.snapshot import Snapshot
from uptake.renames.key_changes import counterpart
from uptake.store.facts.schema_packs import PackReader
from uptake.store.facts.schemas import load_names, load_pack


def schema_of(snapshot: Snapshot, target: Target) -> Schema | None:
    """None where it has not been read. One with no entry point was read, and none was found."""
    if target.copy and target.copy.schema is not None:
        return target.copy.schema
    return pack_of(snapshot, target.framework.name).schema(commit_of(target) or "")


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
    own = schema_of(snapshot, before)
    for schema in (pack.schema(release.commit) for release in way):
        if schema and (later := counterpart(found[-1], schema, own)):
            found.append(later)
            own = schema
    return found[1:]


def commit_of(target: Target) -> str | None:
    """The commit that the lines of its schema are in. None for a folder."""
    if target.copy and target.copy.schema is not None:
        return target.copy.commit
    return target.release.commit if target.release else target.framework.head


def source_url(snapshot: Snapshot, target: Target, path: str, line: int | None) -> str | None:
    """For a line of its schema, which may be in a recipe repository. None for a folder."""
    framework = target.framework
    if (commit := commit_of(target)) is None:
        return None
    tree = target.tree or pack_of(snapshot, framework.name).trees.get(commit)
    for folder, number, pinned in tree.mounts if tree else ():
        if path.startswith(f"{folder}/") and number < len(framework.recipe_repositories):
            inner = path.removeprefix(f"{folder}/")
            return permalink(framework.recipe_repositories[number], pinned, inner, line)
    return permalink(framework.name, commit, path, line)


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
