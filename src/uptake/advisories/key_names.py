"""A profile's short names for keys mean nothing to a user, so findings have the keys as typed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from uptake.catalog.profiles.format import Profile
from uptake.domain.advisories import Advisory
from uptake.domain.objective import FACETS, RULE_FACETS


def typed_keys(profile: Profile) -> dict[str, str]:
    """By name, the last spelling of each key that could not be taken for something else."""
    spelt = {
        name: variant.key
        for name, variants in profile.keys.items()
        for variant in variants
        if variant.key
    }
    uses, facets = Counter(spelt.values()), FACETS.keys() | RULE_FACETS.keys()
    return {
        name: key
        for name, key in spelt.items()
        if uses[key] == 1 and key not in profile.keys and facets.isdisjoint((name, key))
    }


def with_typed_keys(advisory: Advisory, keys: Mapping[str, str]) -> Advisory:
    tables = [
        {keys.get(name, name): written for name, written in table.items()}
        for table in advisory.when
    ]
    # The spellings of one key may have been given as alternatives.
    when = tuple(table for index, table in enumerate(tables) if table not in tables[:index])
    return replace(advisory, when=when, unset=tuple(keys.get(n, n) for n in advisory.unset))
