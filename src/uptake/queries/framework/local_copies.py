"""The target for a copy that was read on the spot: whose it is, and near which release."""

from collections.abc import Sequence

from packaging.version import InvalidVersion, Version

from uptake.domain.local_copies import LocalCopy
from uptake.domain.schema import Schema
from uptake.queries.framework.real_versions import (
    Neighbours,
    commit_in,
    commits_held,
    named,
    place_commit,
    place_version,
)
from uptake.queries.framework.targets import (
    FrameworkSummary,
    Release,
    Target,
    UserCopy,
    framework_called,
    frameworks,
    releases,
    releases_named,
)
from uptake.queries.option.schemas import pack_of, schema_names
from uptake.queries.snapshot import Snapshot

# Of a renamed fork's keys, the share that must be a framework's for it to be taken as that one.
_SHARE_OF_KEYS = 0.6


def commit_target(snapshot: Snapshot, framework: FrameworkSummary, copy: LocalCopy) -> Target:
    commit = copy.ancestors[0]
    neighbours = place_commit(snapshot, framework, copy.ancestors) or _first(snapshot, framework)
    label = f"{framework.title} {commit[:9]}"
    assumed = f"The keys of {label} ({copy.date}) were read at that commit. {_rest(neighbours)}"
    spec = f"{framework.short_name}@{commit[:12]}"
    found = UserCopy(
        spec,
        label,
        assumed,
        neighbours,
        copy.ancestors,
        tree=copy.tree,
        schema=copy.schema,
        commit=commit,
    )
    return Target(framework, neighbours[0], copy=found)


def folder_target(
    snapshot: Snapshot, copy: LocalCopy, framework: FrameworkSummary | None = None
) -> Target:
    """A folder of no tracked framework has its keys, and all else is unknown."""
    framework = framework or _framework_of(snapshot, copy)
    version = f" {copy.version}" if copy.version else ""
    neighbours: Neighbours = (None,)
    if framework is None:
        framework = _untracked(copy.names[0])
        rest, placed = "It is no tracked framework, so its methods are unknown.", None
    else:
        placed = _place(snapshot, framework, copy)
        neighbours = placed or _likest(snapshot, framework, copy)
        rest = _rest(neighbours)
    label = f"{framework.title}{version} at {copy.location}"
    assumed = f"The keys of {label} were read from its files. {rest}"
    found = UserCopy(
        copy.location,
        label,
        assumed,
        neighbours,
        commits_held(snapshot, framework, copy.ancestors),
        is_placed=bool(placed),
        adds_keys=not (placed and _adds_nothing(snapshot, framework, copy.schema, placed)),
        tree=copy.tree,
        schema=copy.schema,
    )
    return Target(framework, neighbours[0], copy=found)


def _rest(neighbours: Neighbours) -> str:
    verb = "stands" if len(neighbours) == 1 else "stand"
    return f"For all else, {' and '.join(map(named, neighbours))} {verb} in."


def _framework_of(snapshot: Snapshot, copy: LocalCopy) -> FrameworkSummary | None:
    for name in copy.names:
        if found := framework_called(snapshot, name):
            return found
    keys, tracked = _key_names(copy.schema), frameworks(snapshot)
    shared = {
        name: len(keys & names.keys.keys())
        for name, names in schema_names(snapshot).items()
        if name in tracked
    }
    best = max(shared, key=shared.__getitem__, default=None)
    return tracked[best] if best and shared[best] > _SHARE_OF_KEYS * len(keys) else None


def _place(snapshot: Snapshot, framework: FrameworkSummary, copy: LocalCopy) -> Neighbours | None:
    known = releases_named(snapshot, framework, copy.names[0])
    by_version = place_version(known, copy.version) if copy.version else None
    commits = copy.ancestors or tuple(filter(None, [commit_in(copy.version or "")]))
    if by_version is None and _is_newer(copy.version, known):
        return None
    return (place_commit(snapshot, framework, commits) if commits else None) or by_version


def _likest(snapshot: Snapshot, framework: FrameworkSummary, copy: LocalCopy) -> Neighbours:
    """Where neither a version nor a commit places it, its keys do."""
    known = releases(snapshot, framework.name)
    if _is_newer(copy.version, known) or not copy.schema.entry_points:
        return (None,)
    main, pack = copy.schema.entry_points[0], pack_of(snapshot, framework.name)

    def distance(release: Release | None) -> int:
        schema = pack.schema(release.commit if release else framework.head or "")
        entry = schema.entry_point(main.name) if schema else None
        return len(main.keys.keys() ^ (entry.keys.keys() if entry else set()))

    return (min([None, *reversed(known)], key=distance),)


def _adds_nothing(
    snapshot: Snapshot, framework: FrameworkSummary, schema: Schema, neighbours: Neighbours
) -> bool:
    """Whether its keys and their choices are all in the versions that stand in for it."""
    pack, ours = pack_of(snapshot, framework.name), set[str]()
    for release in neighbours:
        ours |= _offers(
            pack.schema(release.commit if release else framework.head or "") or Schema()
        )
    return _offers(schema) <= ours and bool(schema.entry_points or not ours)


def _offers(schema: Schema) -> set[str]:
    keys = {id(key): key for entry in schema.entry_points for key in entry.keys.values()}
    return {f"{key.name}={value}" for key in keys.values() for value in ("", *key.choices)}


def _key_names(schema: Schema) -> set[str]:
    return {name for entry in schema.entry_points for name in entry.keys}


def _is_newer(version: str | None, known: Sequence[Release]) -> bool:
    try:
        return bool(version and known and Version(version) > Version(known[-1].version))
    except InvalidVersion:
        return False


def _first(snapshot: Snapshot, framework: FrameworkSummary) -> Neighbours:
    return tuple(releases(snapshot, framework.name)[:1]) or (None,)


def _untracked(name: str) -> FrameworkSummary:
    return FrameworkSummary(
        name=name,
        short_name=name,
        title=name,
        company=None,
        as_of=None,
        head=None,
        recipe_repositories=[],
        former_names=[],
        in_audit=False,
    )
