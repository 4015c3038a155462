"""Find a typed key in an entry point, as its loader would."""

import re
from collections.abc import Iterable
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from uptake.configs.records import GivenSetting, Notation
from uptake.domain.schema import EntryPoint, Loader, SchemaKey

_ARGPARSE = (Loader.ARGPARSE, Loader.DATACLASS_FLAGS)
_CHARACTERS_PER_SLIP = 8
_SHORT_WORD = 3


class KeyLookup:
    def __init__(self, entry: EntryPoint) -> None:
        self.entry = entry

    @cached_property
    def _keys(self) -> dict[str, SchemaKey]:
        keys = self.entry.keys
        others = {name: key for key in keys.values() for name in key.aliases + key.negations}
        return others | dict(keys)

    @cached_property
    def sections(self) -> set[str]:
        return {section for name in self.entry.keys for section in sections_of(name)}

    @cached_property
    def selectors(self) -> set[str]:
        return {variant.selector for variant in self.entry.variants}

    def name_of(self, setting: GivenSetting) -> str:
        """The key in the schema's spelling, whether or not the schema has it."""
        loader, bare = self.entry.loader, setting.key.removeprefix("--")
        if setting.key in self._keys:
            return setting.key
        if loader is Loader.ARGPARSE:
            dashed = f"--{bare.replace('_', '-')}"
            if setting.notation is Notation.FLAG or setting.notation is Notation.OVERRIDE:
                return setting.key
            return dashed if dashed in self._keys else f"--{bare}"
        if loader is Loader.DATACLASS_FLAGS and setting.notation is not Notation.OVERRIDE:
            return f"--{bare.replace('-', '_')}"
        if setting.notation is Notation.FLAG and loader in (Loader.NESTED_FLAGS, Loader.PYTHON):
            name = bare.replace("-", "_")
            positive = f".{name}".replace(".no_", ".")[1:]
            return name if name in self._keys or name in self.sections else positive
        return setting.key

    def find(self, setting: GivenSetting) -> SchemaKey | None:
        name = self.name_of(setting)
        if key := self._keys.get(name):
            return key
        # Argparse takes any start of a flag that fits no other, but a dependency may have it whole.
        is_closed = self.entry.loader in _ARGPARSE and not self.entry.open_part(name)
        if is_closed and setting.notation is Notation.FLAG:
            longer = {key.name: key for flag, key in self._keys.items() if flag.startswith(name)}
            return longer.popitem()[1] if len(longer) == 1 else None
        return None

    def spelling(self, key: SchemaKey, notation: Notation) -> str:
        """That key, as it is typed in that notation."""
        if notation is Notation.FLAG:
            is_nested = self.entry.loader is Loader.NESTED_FLAGS
            return f"--{key.name.replace('_', '-') if is_nested else key.name.removeprefix('--')}"
        if notation is Notation.OVERRIDE:
            return "+" * key.needs_plus + key.name
        return key.name.removeprefix("--").replace("-", "_")

    def holder(self, name: str) -> SchemaKey | None:
        """The declared key, such as a dict or a list, that `name` lies inside."""
        for section in sections_of(name):
            if section in self.sections:
                return None
            if key := self._keys.get(section):
                return key
        return None

    def knows(self, setting: GivenSetting) -> bool:
        name = self.name_of(setting)
        return name in self._keys or name in self.sections or bool(self.holder(name))

    def misspelt(self, name: str) -> SchemaKey | None:
        """The key that `name` is a slip of the hand for."""
        if same := self._keys.get(f"--{name[2:].replace('_', '-')}") or self._keys.get(
            f"--{name[2:].replace('-', '_')}"
        ):
            return same if name.startswith("--") else None
        slips = min(len(_leaf(name)) // _CHARACTERS_PER_SLIP + 1, 2)
        found = closest(name, self.entry.keys, slips)
        return self.entry.keys[found] if found and not are_siblings(name, found) else None

    def nearest(self, name: str) -> SchemaKey | None:
        """A slip, else the same key in another section, else a like key in the same section."""
        if key := self.misspelt(name):
            return key
        live = [key for key, declared in self.entry.keys.items() if declared.read is not False]
        moved = [key for key in live if _leaf(key) == _leaf(name) and "_" in _leaf(name)]
        section = name.rpartition(".")[0]
        siblings = (key for key in live if key.rpartition(".")[0] == section)
        found = closest(name, moved, len(name)) or closest(name, siblings, len(_leaf(name)) // 3)
        return self.entry.keys[found] if found else None


def closest(typed: str, names: Iterable[str], most_edits: int) -> str | None:
    distance = DamerauLevenshtein.distance
    found = process.extractOne(typed, list(names), scorer=distance, score_cutoff=most_edits)
    return found[0] if found else None


def are_siblings(one: str, other: str) -> bool:
    """`adam_beta1` is no slip for `adam_beta2`, nor `ep_size` for `pp_size`."""
    words, other_words = (set(re.findall(r"[a-zA-Z]+|\d+", name)) for name in (one, other))
    own, theirs = "".join(sorted(words - other_words)), "".join(sorted(other_words - words))
    is_substituted = len(own) == len(theirs) <= _SHORT_WORD and sorted(own) != sorted(theirs)
    return is_substituted or (own + theirs).isdecimal()


def sections_of(name: str) -> list[str]:
    """The innermost first."""
    parts = name.split(".")
    return [".".join(parts[:depth]) for depth in range(len(parts) - 1, 0, -1)]


def _leaf(name: str) -> str:
    return name.rpartition(".")[2].lstrip("-")
