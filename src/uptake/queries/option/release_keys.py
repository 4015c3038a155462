"""A target's keys, with those of the other releases: what a config is checked against."""

from functools import partial

from uptake.checking.history import ReleaseKeys
from uptake.queries.framework.targets import Target, releases
from uptake.queries.option.schemas import pack_of, schema_of
from uptake.queries.snapshot import Snapshot

# Each keeps the entry points that configs have named, so a server must not keep them all.
_MAX_KEPT = 8


def release_keys(snapshot: Snapshot, target: Target) -> ReleaseKeys:
    kept: dict[tuple[str, str], ReleaseKeys] = snapshot.store("release keys")
    name = (target.label, target.copy.spec if target.copy else "")
    if name not in kept:
        if len(kept) >= _MAX_KEPT:
            kept.clear()
        known = releases(snapshot, target.framework.name)
        end = known.index(target.release) + bool(target.copy) if target.release else len(known)
        pack = pack_of(snapshot, target.framework.name)
        every = [
            ReleaseKeys(release.tag, partial(pack.schema, release.commit)) for release in known
        ]
        later = every[end + (not target.copy) :]
        label = target.release.tag if target.release and not target.copy else target.label
        is_exact = not target.copy or target.copy.schema is not None
        schema = schema_of(snapshot, target)
        kept[name] = ReleaseKeys(label, lambda: schema, every[:end][::-1], is_exact, later)
    return kept[name]
