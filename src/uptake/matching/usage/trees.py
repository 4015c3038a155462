"""One tree, at the head or at a release, indexed for working out settings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from uptake.domain.code import ConfigSpan, Option, OptionKind, Span
from uptake.domain.frameworks import Framework
from uptake.domain.schema import EntryPoint, Schema, SchemaKey
from uptake.domain.vocabulary import Syntax
from uptake.matching.linking.signatures import owner_words
from uptake.options.paths import Role, role_of
from uptake.options.unread import attribute_of
from uptake.options.words import is_algorithmic, leaf, plain_key, snake

# Docs and defaults files show a key less surely than a script that runs.
_PASSING_WEIGHT = 0.3
_MAX_NESTING = 5
_MAX_PLACES = 40
_SHARE_OF_PYTHON_EXAMPLES = 0.1
_SHARE_OF_FLAGS = 0.6
_SHARE_OF_KNOWN_KEYS = 0.5


class KeyUse(NamedTuple):
    """A key as the framework itself writes it: in an example, or else in its defaults."""

    key: str
    value: str
    config: ConfigSpan | None
    weight: float
    times: int = 1


class DeclaredKey(NamedTuple):
    entry: EntryPoint
    key: SchemaKey


@lru_cache(maxsize=1 << 12)
def _uses_in(config: ConfigSpan) -> list[tuple[str, KeyUse]]:
    """Most configs are the same in the next release."""
    weight = 2 if config.syntax is Syntax.SHELL else 1
    weight_here = _PASSING_WEIGHT if role_of(config.path) is Role.DOC else weight
    return [
        (leaf(key), KeyUse(key, value, config, weight_here))
        for key, value in config.settings.items()
    ]


class TreeIndex:
    def __init__(
        self,
        commit: str,
        spans: Iterable[Span],
        configs: Iterable[ConfigSpan],
        framework: Framework | None = None,
        schema: Schema | None = None,
    ) -> None:
        self.commit = commit
        self.schema = schema or Schema()
        self.reward_argument = framework.reward_argument if framework else None
        self.configs = list(configs)
        self._tallies: dict[str, list[KeyUse]] = {}
        self.of_kind: dict[OptionKind, list[Option]] = defaultdict(list)
        reads = []
        for span in spans:
            self.of_kind[span.option.kind].append(span.option)
            if span.option.kind in (OptionKind.READ, OptionKind.BRANCH):
                reads.append(span)
        self.unread = {option.key: option.value for option in self.of_kind[OptionKind.UNREAD]}
        # A recipe in a repository of its own may read a key that the release does not.
        for span in reads if self.unread else ():
            for name in span.option.key.split("."):
                if self.unread.get(name) == "":
                    self.unread[name] = span.path
        self.classes = {option.value: option for option in self.of_kind[OptionKind.CLASS]}

    def unread_key(self, option: Option) -> str | None:
        """The name, of the option or its container, that no core code reads."""
        if not self.unread or option.kind in (OptionKind.BRANCH, OptionKind.READ):
            return None
        names = [attribute_of(option), *option.key.split(".")]
        if option.kind is OptionKind.FIELD:
            names.append("_".join(owner_words(option.owner)))
        return next((name for name in names if name in self.unread), None)

    @cached_property
    def uses(self) -> dict[str, list[KeyUse]]:
        """By the last part of the key."""
        found = defaultdict(list)
        for config in self.configs:
            for name, use in _uses_in(config):
                found[name].append(use)
        for option in self.of_kind[OptionKind.DEFAULT]:
            # A key with an @ is Hydra's own, and no setting.
            if not option.value and "@" not in option.key:
                found[leaf(option.key)].append(
                    KeyUse(option.key, option.default or "", None, _PASSING_WEIGHT)
                )
        return dict(found)

    @cached_property
    def uses_of_value(self) -> dict[str, list[KeyUse]]:
        """By the value, or the last part of an import path."""
        found = defaultdict(list)
        for uses in self.uses.values():
            for use in uses:
                if use.value[:1].isalpha():
                    for value in use.value.split():
                        one = use if value == use.value else use._replace(value=value)
                        found[snake(value.rpartition(".")[2])].append(one)
        return dict(found)

    @cached_property
    def schema_keys(self) -> dict[str, list[DeclaredKey]]:
        """By the last part of the key, the most central entry point first."""
        found = defaultdict(list)
        for entry in self.schema.entry_points:
            for keys in (entry.keys, *(variant.keys for variant in entry.variants)):
                for key in keys.values():
                    found[leaf(key.name)].append(DeclaredKey(entry, key))
        return dict(found)

    @cached_property
    def schema_choices(self) -> dict[str, list[DeclaredKey]]:
        """The keys about the algorithm, by each value that they list."""
        found = defaultdict(list)
        for namesakes in self.schema_keys.values():
            for declared in namesakes:
                if declared.key.choices and is_algorithmic(declared.key.name):
                    for choice in declared.key.choices:
                        found[str(choice)].append(declared)
        return dict(found)

    @cached_property
    def has_a_schema(self) -> bool:
        """One that lacks most of the examples' algorithm keys has missed the real entry points."""
        typed = known = 0
        for name in filter(is_algorithmic, self.uses):
            declared = {f".{plain_key(found.key.name)}" for found in self.schema_keys.get(name, ())}
            for use in (use for use in self.tallied(name) if use.weight >= 1):
                ending = f".{plain_key(use.key)}"
                typed += use.times
                known += use.times * any(key.endswith(ending) for key in declared)
        return bool(self.schema_keys) and known >= typed * _SHARE_OF_KNOWN_KEYS

    @cached_property
    def commonest_syntax(self) -> Syntax | None:
        syntaxes = Counter(config.syntax for config in self.configs)
        return max(syntaxes, key=syntaxes.__getitem__, default=None)

    @cached_property
    def sample_uses(self) -> list[KeyUse]:
        return [uses[0] for uses in self.uses.values()]

    @cached_property
    def is_set_up_by_flags(self) -> bool:
        scripted = [use for uses in self.uses.values() for use in uses if use.weight >= 1]
        return sum(use.key.startswith("--") for use in scripted) > len(scripted) * _SHARE_OF_FLAGS

    def tallied(self, name: str) -> list[KeyUse]:
        """The uses of a key, with those that differ only in their file made one."""
        if name not in self._tallies:
            tally: dict[tuple[object, ...], KeyUse] = {}
            for use in self.uses.get(name, ()):
                alike = (use.key, use.value, use.weight, use.config and use.config.syntax)
                known = tally.get(alike)
                tally[alike] = use._replace(times=known.times + 1) if known else use
            self._tallies[name] = list(tally.values())
        return self._tallies[name]

    @cached_property
    def is_set_up_in_python(self) -> bool:
        in_python = sum(config.syntax is Syntax.PYTHON for config in self.configs)
        has_no_command_line = bool(self.schema.entry_points) and not self.has_a_schema
        return has_no_command_line or in_python >= len(self.configs) * _SHARE_OF_PYTHON_EXAMPLES

    @cached_property
    def declared(self) -> dict[str, list[Option]]:
        """Flags and fields, by the name under which code reads them."""
        found = defaultdict(list)
        for option in self.of_kind[OptionKind.FLAG] + self.of_kind[OptionKind.FIELD]:
            if not option.value:
                found[attribute_of(option)].append(option)
        return dict(found)

    @cached_property
    def fields_of(self) -> dict[str, list[Option]]:
        found = defaultdict(list)
        for option in self.of_kind[OptionKind.FIELD]:
            if not option.value:
                found[option.owner].append(option)
        return dict(found)

    @cached_property
    def typed_as(self) -> dict[str, list[Option]]:
        """The fields whose annotation names a class, directly or through an alias."""
        aliases = {alias.key: alias.type for alias in self.of_kind[OptionKind.TYPE_ALIAS]}
        found = defaultdict(list)
        for fields in self.fields_of.values():
            for field in fields:
                for name in _class_names(field.type):
                    for type_name in {name, *_class_names(aliases.get(name, ""))}:
                        found[type_name].append(field)
        return dict(found)

    @cached_property
    def subclasses(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, option in self.classes.items():
            for base in _class_names(option.type):
                found[base].append(name)
        return dict(found)

    def places(self, owner: str) -> list[str]:
        """The dotted prefixes under which a config class is nested; `""` for a root."""
        return list(islice(self._places(owner, (owner,)), _MAX_PLACES))

    def _places(self, owner: str, seen: tuple[str, ...]) -> Iterator[str]:
        holders = self.typed_as.get(owner) or [
            field for sub in self.subclasses.get(owner, ()) for field in self.typed_as.get(sub, ())
        ]
        holders = [field for field in holders if field.owner not in seen]
        if not holders or len(seen) > _MAX_NESTING:
            yield ""
            return
        for field in holders:
            for prefix in self._places(field.owner, (*seen, field.owner)):
                yield f"{prefix}{field.key}."


@lru_cache(maxsize=1 << 14)
def _class_names(annotation: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\b_?[A-Z]\w+", annotation))
