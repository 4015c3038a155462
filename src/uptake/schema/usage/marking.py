"""Adds to declared keys what the code does with them. They come marked as read, as most are."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import replace

from uptake.domain.schema import EntryKind, EntryPoint, SchemaKey
from uptake.schema.key_sets import GROUP_TYPE
from uptake.schema.python.names import NameResolver
from uptake.schema.ranking import wraps_a_trainer
from uptake.schema.usage.choices import ChoiceFinder, takes_a_name
from uptake.schema.usage.reading import KeyReading
from uptake.schema.usage.visibility import CodeInUse


def with_usage(
    entries: list[EntryPoint], resolver: NameResolver, destinations: Mapping[str, str]
) -> Iterator[EntryPoint]:
    starts = [entry.path for entry in entries if entry.kind is not EntryKind.CLASS]
    code = CodeInUse(resolver.files, starts)
    forwards = any(map(wraps_a_trainer, entries))
    # Most keys are the same objects in many entry points, and stay so.
    declared = {
        id(key): key for entry in entries for keys in _key_maps(entry) for key in keys.values()
    }
    reading = KeyReading(code, destinations, declared.values(), forwards=forwards)
    finder = ChoiceFinder(code, resolver, declared.values(), forwards=forwards)
    with_choices = {
        identity: marked
        for identity, key in declared.items()
        if takes_a_name(key) and (marked := finder.with_choices(key, {})) is not key
    }
    choosing = {key.name for key in with_choices.values()}
    doubted_keys: dict[tuple[int, bool | None], SchemaKey] = {}
    for entry in entries:
        maps = [dict(keys) for keys in _key_maps(entry)]
        doubted = reading.doubted(
            replace(entry, keys=dict(ChainMap(*maps))) if entry.variants else entry
        )
        own = finder.own_registries(entry.path)
        for keys in maps:
            for name in doubted.keys() & keys.keys() | choosing & keys.keys():
                key = keys[name]
                if id(key) in with_choices:
                    key = finder.with_choices(key, own) if own else with_choices[id(key)]
                if name in doubted and key.type != GROUP_TYPE:
                    verdict = (id(keys[name]), doubted[name])
                    key = doubted_keys.get(verdict) or doubted_keys.setdefault(
                        verdict, replace(key, read=doubted[name])
                    )
                keys[name] = key
        variants = (
            replace(variant, keys=keys)
            for variant, keys in zip(entry.variants, maps[1:], strict=True)
        )
        yield replace(entry, keys=maps[0], variants=tuple(variants))


def _key_maps(entry: EntryPoint) -> list[Mapping[str, SchemaKey]]:
    return [entry.keys, *(variant.keys for variant in entry.variants)]
