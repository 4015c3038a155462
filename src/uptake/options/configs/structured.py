"""YAML and TOML."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from uptake.domain.errors import InputError, LimitError
from uptake.domain.storable import storable
from uptake.domain.toml import MAX_DEPTH, TOO_DEEP, load_toml
from uptake.options.configs.entries import MAX_KEY_CHARACTERS, Entry, ParsedConfig

_TOO_LONG = f"it has a key of more than {MAX_KEY_CHARACTERS} characters"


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
    event: Any
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            kind, inside = type(event), stack[-1]
            if kind is yaml.ScalarEvent or kind is yaml.AliasEvent:
                value = storable(event.value) if kind is yaml.ScalarEvent else f"*{event.anchor}"
                if not inside.is_mapping:
                    inside.items.append(value)
                elif inside.key is None:
                    inside.key, inside.line = value, event.start_mark.line + 1
                else:
                    entries.append(Entry(inside.place(), value or "null", inside.line))
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(stack) > MAX_DEPTH:
                    raise LimitError(TOO_DEEP)
                is_mapping = kind is yaml.MappingStartEvent
                stack.append(_Collection(inside.place(), is_mapping, inside.line))
                if len(stack[-1].prefix) > MAX_KEY_CHARACTERS:
                    raise LimitError(_TOO_LONG)
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                stack.pop()
                if inside.items:
                    entries.append(Entry(inside.prefix, f"[{','.join(inside.items)}]", inside.line))
    except yaml.YAMLError as error:
        raise InputError(f"it is not valid YAML: {' '.join(str(error).split())}") from error
    return ParsedConfig(entries)


def parse_toml(text: str) -> ParsedConfig:
    document = load_toml(text)
    try:
        return ParsedConfig(list(_flatten("", document, 0)))
    except ValueError as error:
        # Python will not write out a number of thousands of digits.
        raise InputError(f"it is not valid TOML: {error}") from error


def _flatten(key: str, value: Any, depth: int) -> Iterator[Entry]:
    if depth > MAX_DEPTH:
        raise LimitError(TOO_DEEP)
    if len(key) > MAX_KEY_CHARACTERS:
        raise LimitError(_TOO_LONG)
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(f"{key}.{storable(name)}".lstrip("."), inner, depth + 1)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for item in value:
            yield from _flatten(key, item, depth + 1)
    elif isinstance(value, list):
        yield Entry(key, storable(f"[{','.join(map(str, value))}]"), 0)
    else:
        yield Entry(key, str(value).lower() if isinstance(value, bool) else storable(str(value)), 0)
