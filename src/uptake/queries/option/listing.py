"""Every key of one version."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from operator import attrgetter

from pydantic import Field

from uptake.domain.schema import EntryPoint, OpenPart, Schema, SchemaKey
from uptake.domain.storable import storable
from uptake.queries.base import Record
from uptake.queries.errors import NotFoundError
from uptake.queries.framework.targets import Target
from uptake.queries.option.history import EntryPointHistory
from uptake.queries.option.records import (
    ChangedKey,
    FoundKey,
    KeyDeclaration,
    ListedEntryPoint,
    ListedKey,
    shown,
)
from uptake.queries.option.schemas import commit_of, schema_of, source_url
from uptake.queries.option.search import closeness, find_keys, key_matcher
from uptake.queries.paging import sort_and_cut
from uptake.queries.snapshot import Snapshot
from uptake.renames.key_changes import with_variants

MAX_IN_OTHER_RELEASES = 20
_SHOWN = attrgetter(
    "default",
    "default_is_known",
    "default_expression",
    "type",
    "choices",
    "required",
    "read",
    "needs_plus",
    "aliases",
)


class KeyListing(Record):
    framework: str
    release: str | None
    commit: str | None
    spec: str
    label: str
    as_of: dt.date | None
    assumed: str | None = Field(description="What stands in for the version that was asked for.")
    is_read: bool = Field(description="False where we have not looked: the lists are then empty.")
    total: int = Field(description="The keys that match, on all pages.")
    options: list[ListedKey]
    next_cursor: str | None = Field(description="Pass it as `cursor`. Null on the last page.")
    former_keys: list[ChangedKey] = Field(
        description="Matching keys that the chosen entry point, or else the most central, has lost."
    )
    in_other_releases: list[FoundKey] = Field(description="Matching keys that this version lacks.")
    entry_points: list[ListedEntryPoint]
    unread_files: list[str] = Field(description="Keys declared in these are missing here.")


@dataclass
class _Use:
    """The entry points that take a key alike."""

    key: SchemaKey
    only_with: list[str]
    entries: list[EntryPoint] = field(default_factory=list)


def list_keys(
    snapshot: Snapshot,
    target: Target,
    text: str = "",
    entry: str | None = None,
    cursor: str | None = None,
    limit: int | None = None,
    with_history: bool = True,
) -> KeyListing:
    """The keys that hold the words of `text`, of one entry point or all. The central come first."""
    found = schema_of(snapshot, target)
    schema = found or Schema()
    entries = [find_entry_point(schema, target, entry)] if entry and found else schema.entry_points
    uses = _uses(entries, text)
    positions, rank = {entry.name: n for n, entry in enumerate(entries)}, closeness(text)
    names, next_cursor = sort_and_cut(
        uses,
        lambda name: f"{rank(name)} {positions[uses[name][0].entries[0].name]:05} {name}",
        cursor,
        limit or len(uses),
    )
    link = partial(source_url, snapshot, target)
    history = cache(lambda position: EntryPointHistory(snapshot, target, entries[position]))

    def listed(name: str) -> ListedKey:
        first, *others = (_declaration(use, link(use.key.path, use.key.line)) for use in uses[name])
        events = history(positions[first.entry_points[0]]).of(name) if with_history else []
        return ListedKey(**vars(first), key=storable(name), history=events, others=others)

    former = [
        ChangedKey(**vars(event), entry_points=[entries[0].name])
        for event in (history(0).former_keys(key_matcher(text)) if text and entries else ())
        if event.key not in uses or uses[event.key][0].entries[0] is not entries[0]
    ][:MAX_IN_OTHER_RELEASES]
    present = {*(_uses(schema.entry_points, text) if entry else uses), *(key.key for key in former)}
    elsewhere = find_keys(snapshot, text, len(present) + MAX_IN_OTHER_RELEASES, [target.framework])
    return KeyListing(
        framework=target.framework.name,
        release=target.release.tag if target.release else None,
        commit=commit_of(target),
        spec=target.spec,
        label=target.label,
        as_of=target.framework.as_of,
        assumed=target.assumed,
        is_read=found is not None,
        total=len(uses),
        options=[listed(name) for name in names],
        next_cursor=next_cursor,
        former_keys=former,
        in_other_releases=[key for key in elsewhere if found and key.key not in present][
            :MAX_IN_OTHER_RELEASES
        ],
        entry_points=[
            _listed_entry(entry, link(entry.path, entry.line)) for entry in schema.entry_points
        ],
        unread_files=list(schema.unread_files),
    )


def find_entry_point(schema: Schema, target: Target, typed: str) -> EntryPoint:
    """By any of its names, or a part of one."""
    alike = [
        entry
        for entry in schema.entry_points
        if any(typed.casefold() in name.casefold() for name in (entry.name, *entry.aliases))
    ]
    if found := schema.entry_point(typed) or (alike[0] if len(alike) == 1 else None):
        return found
    names = [entry.name for entry in alike or schema.entry_points]
    listing = ", ".join(names[:12]) + " …" * (len(names) > 12)
    raise NotFoundError(f"{target.label} has no entry point {typed}. It has: {listing}.", names)


def _uses(entries: Sequence[EntryPoint], text: str) -> dict[str, list[_Use]]:
    matches, uses = cache(key_matcher(text)), defaultdict[str, list[_Use]](list)
    for entry in entries:
        for key, only_with in _keys_of(entry):
            if matches(key.name):
                alike = (u for u in uses[key.name] if _is_alike(u, key, only_with))
                if (use := next(alike, None)) is None:
                    uses[key.name].append(use := _Use(key, only_with))
                use.entries.append(entry)
    return uses


def _is_alike(use: _Use, key: SchemaKey, only_with: list[str]) -> bool:
    return use.only_with == only_with and _SHOWN(use.key) == _SHOWN(key)


def _keys_of(entry: EntryPoint) -> Iterator[tuple[SchemaKey, list[str]]]:
    bare, conditions = dict(entry.keys.items()), defaultdict(list)
    for variant in entry.variants:
        for name in variant.keys.keys() - bare.keys():
            conditions[name].append(f"{variant.selector}={variant.value}")
    return ((key, conditions.get(key.name, [])) for key in with_variants(entry).keys.values())


def _declaration(use: _Use, url: str | None) -> KeyDeclaration:
    key = use.key
    return KeyDeclaration(
        entry_points=[entry.name for entry in use.entries],
        default=shown(key.default),
        default_is_known=key.default_is_known,
        default_expression=storable(key.default_expression) or None,
        type=key.type or None,
        choices=[shown(choice) for choice in key.choices],
        required=key.required,
        read=key.read,
        needs_plus=key.needs_plus,
        only_with=use.only_with,
        aliases=list(key.aliases),
        path=key.path,
        line=key.line,
        url=url,
    )


def _listed_entry(entry: EntryPoint, url: str | None) -> ListedEntryPoint:
    return ListedEntryPoint(
        name=entry.name,
        kind=entry.kind,
        aliases=list(entry.aliases),
        loader=entry.loader,
        unknown_keys=entry.unknown_keys,
        keys=len(entry.keys),
        open_parts=[_in_words(part) for part in entry.open_parts],
        url=url,
    )


def _in_words(part: OpenPart) -> str:
    where = f"{part.prefix}.*" if part.prefix else "other keys"
    return f"{where} of {part.defined_by}" if part.defined_by else where
