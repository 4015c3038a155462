"""Which trees a profile speaks of, and with which defaults."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from uptake.catalog.profiles.loading import AnchoredProfile
from uptake.catalog.profiles.values import NULL, WrittenValue
from uptake.domain.anchors import Fingerprint
from uptake.domain.schema import JsonValue, Schema, SchemaKey
from uptake.objective.rulebook import Rulebook, rulebook_for


def covered_tags(anchored: AnchoredProfile, tags: Sequence[str]) -> Sequence[str]:
    """Of a framework's releases in order, those from the first that was read."""
    since = anchored.profile.since
    return tags[tags.index(since) :] if since in tags else tags


def rulebook_at(
    anchored: AnchoredProfile,
    commit: str,
    fingerprint: Fingerprint,
    schema_at: Callable[[str], Schema | None],
) -> Rulebook | None:
    """In a tree that was not read, its own schema says which keys and defaults have changed."""
    rulebook = rulebook_for(anchored, commit, fingerprint)
    if rulebook is None or rulebook.was_read or not (now := schema_at(commit)):
        return rulebook
    # The schema of a former head is not kept, so the release before it stands in.
    earlier = reversed(anchored.trees[: anchored.trees.index(rulebook.read_in) + 1])
    then = next(filter(None, (schema_at(tree.commit) for tree in earlier)), None)
    defaults, lost = {}, set()
    for entry, name, old, new in _declared_keys(rulebook, then, now) if then else ():
        # Only changes: a profile's default may be what a null in the schema is later turned into.
        if new is None:
            lost.add(name)
        elif new.default_is_known and old.default != new.default:
            defaults[entry, name] = _written(new.default)
    return replace(rulebook, own_defaults=defaults, lost_keys=frozenset(lost))


def _declared_keys(
    rulebook: Rulebook, then: Schema, now: Schema
) -> Iterator[tuple[str, str, SchemaKey, SchemaKey | None]]:
    """By entry point and the profile's name, each key of `then` and what it is `now`."""
    for rules in rulebook.entries:
        before, after = (schema.entry_point(rules.entry.entry) for schema in (then, now))
        if before and after:
            for name, key in rules.keys.items():
                if old := before.key(key.key):
                    yield rules.entry.name, name, old, after.key(key.key)


def _written(default: JsonValue) -> WrittenValue:
    if isinstance(default, list | dict):
        return json.dumps(default)
    return NULL if default is None else default
