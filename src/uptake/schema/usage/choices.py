"""The choices of a key that is declared as plain text."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from uptake.domain.schema import SchemaKey
from uptake.schema.python.names import NameResolver
from uptake.schema.usage.branches import ComparisonsOf
from uptake.schema.usage.registries import RegistryWords, registries, selects_from
from uptake.schema.usage.visibility import CodeInUse

_TEXT_TYPES = frozenset({"str", "str | None", "list[str]", "list[str] | None", "str | list[str]"})


class Choices(NamedTuple):
    values: tuple[str, ...]
    are_closed: bool


def takes_a_name(key: SchemaKey) -> bool:
    return key.type in _TEXT_TYPES and not key.choices


class ChoiceFinder:
    def __init__(
        self, code: CodeInUse, resolver: NameResolver, keys: Iterable[SchemaKey], *, forwards: bool
    ) -> None:
        self._code, self._resolver, self._forwards = code, resolver, forwards
        self._registries = registries(resolver, code.shared)
        self._declared: dict[str, list[SchemaKey]] = defaultdict(list)
        for key in keys:
            if "str" in key.type:
                self._declared[_attribute(key)].append(key)
        # A single word such as `type` is compared in too many senses.
        names = {name for name in self._declared if "_" in name}
        self._users: dict[str, list[str]] = defaultdict(list)
        for path in code.shared:
            for name in names & code.names(path):
                self._users[name].append(path)

    def own_registries(self, entry_path: str) -> dict[RegistryWords, list[str | None]]:
        return registries(self._resolver, self._code.own(entry_path))

    def with_choices(self, key: SchemaKey, own: dict[RegistryWords, list[str | None]]) -> SchemaKey:
        """`own` are the registrations of the entry point's own files."""
        found = self._choices(key, own)
        return (
            replace(key, choices=found.values, choices_are_closed=found.are_closed)
            if found
            else key
        )

    def _choices(
        self, key: SchemaKey, own: dict[RegistryWords, list[str | None]]
    ) -> Choices | None:
        compared = self._compared(key)
        for subject, names in self._registries.items():
            if (
                key.default is not None
                and key.default in names
                and len(set(names) - {None}) > 1
                and selects_from(key, subject)
            ):
                added = [
                    name for other, more in own.items() if selects_from(key, other) for name in more
                ]
                extra = compared.values if compared and compared.are_closed else ()
                values = tuple(dict.fromkeys(name for name in (*names, *added, *extra) if name))
                return Choices(
                    values, len(subject) > 1 and None not in names + added and not self._forwards
                )
        return compared

    def _compared(self, key: SchemaKey) -> Choices | None:
        name, files = _attribute(key), self._code.files
        paths = self._users.get(name, [])
        if not paths:
            return None
        is_ambiguous = any(other.default != key.default for other in self._declared[name])
        stem = posixpath.basename(key.path).removesuffix(".py")
        if is_ambiguous and key.path.endswith(".py") and "." not in key.name:
            # Several classes have a field of this name: its readers import its own.
            folder = posixpath.dirname(key.path)
            paths = [
                path
                for path in paths
                if path == key.path
                or (stem in self._code.names(path) and posixpath.dirname(path) == folder)
            ]
            is_ambiguous = any(
                other.default != key.default and other.path == key.path
                for other in self._declared[name]
            )
        found = [files.scanned(path, ComparisonsOf(name)) for path in paths]
        defaults = (
            key.default if isinstance(key.default, list) else [key.default] if key.default else []
        )
        if is_ambiguous:
            found = [file for file in found if key.default in file.values]
        values = tuple(
            dict.fromkeys(
                value for file in found for value in file.values if re.fullmatch(r"[\w.+-]+", value)
            )
        )
        if len(values) < 2:
            return None
        is_checked = any(
            file.refuses_others and all(default in file.values for default in defaults)
            for file in found
        )
        are_closed = (
            is_checked
            and all(file.is_whole for file in found)
            and not (is_ambiguous or self._forwards or key.redeclared)
        )
        return Choices(
            tuple(dict.fromkeys([*values, *map(str, defaults)])), are_closed and bool(defaults)
        )


def _attribute(key: SchemaKey) -> str:
    return key.name.rpartition(".")[2].lstrip("-").replace("-", "_")
