"""YAML and TOML."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from uptake.domain.errors import InputError
from uptake.options.configs.entries import MAX_DEPTH, Entry, ParsedConfig

_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"


@dataclass(slots=True)
class _Collection:
    prefix: str
    is_mapping: bool
    line: int
    key: str | None = None
    items: list[str] = field(default_factory=list)

    def place(self) -> str:
        """The whole key of the value that comes next."""
        key, self.key = self.key, None
        return f"{self.prefix}.{key}".lstrip(".") if self.is_mapping else self.prefix


def parse_yaml(text: str) -> ParsedConfig:
    """From parser events, so that no object is built and an alias is never expanded."""
    entries: list[Entry] = []
    stack = [_Collection("", False, 0)]
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            kind, inside = type(event), stack[-1]
            if kind is yaml.ScalarEvent or kind is yaml.AliasEvent:
                value = event.value if kind is yaml.ScalarEvent else f"*{event.anchor}"
                if not inside.is_mapping:
                    inside.items.append(value)
                elif inside.key is None:
                    inside.key, inside.line = value, event.start_mark.line + 1
                else:
                    entries.append(Entry(inside.place(), value or "null", inside.line))
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(stack) > MAX_DEPTH:
                    raise InputError(_TOO_DEEP)
                is_mapping = kind is yaml.MappingStartEvent
                stack.append(_Collection(inside.place(), is_mapping, inside.line))
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                stack.pop()
                if inside.items:
                    entries.append(Entry(inside.prefix, f"[{','.join(inside.items)}]", inside.line))
    except yaml.YAMLError as error:
        raise InputError(f"it is not valid YAML: {' '.join(str(error).split())}") from error
    return ParsedConfig(entries)


def parse_toml(text: str) -> ParsedConfig:
    try:
        return ParsedConfig(list(_flatten("", tomllib.loads(text), 0)))
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error
    except ValueError as error:
        raise InputError(f"it is not valid TOML: {error}") from error


def _flatten(key: str, value: Any, depth: int) -> Iterator[Entry]:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(f"{key}.{name}".lstrip("."), inner, depth + 1)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for item in value:
            yield from _flatten(key, item, depth + 1)
    elif isinstance(value, list):
        yield Entry(key, f"[{','.join(map(str, value))}]", 0)
    else:
        yield Entry(key, str(value).lower() if isinstance(value, bool) else str(value), 0)
