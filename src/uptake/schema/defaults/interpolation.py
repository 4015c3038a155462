"""What OmegaConf's `${...}` comes to when nothing is overridden."""

import re
from collections.abc import Iterator, Mapping

from uptake.domain.schema import JsonValue
from uptake.schema.defaults.documents import MAX_NODES, YamlValue
from uptake.schema.python.values import UNKNOWN, Opaque

MAX_HOPS = 12
MAX_CHARACTERS = 2000
_PART = re.compile(r"\$\{([\w.]+)\}")
_SELECT = re.compile(r"\$\{oc\.select:\s*([\w.]+)\s*(?:,\s*(.*?)\s*)?\}")
_NUMBER = re.compile(r"-?\d{1,30}(\.\d*)?([eE]-?\d{1,2})?")
_WORDS: dict[str, JsonValue] = {"null": None, "true": True, "false": False, "[]": [], "{}": {}}


def is_interpolated(value: JsonValue) -> bool:
    return isinstance(value, str) and "${" in value


def with_sections_copied(entries: dict[str, YamlValue]) -> dict[str, YamlValue]:
    """A key that interpolates a whole section has that section's keys, and each can be set."""
    entries = dict(entries)
    sections = {
        name[:end]
        for name in {name.rpartition(".")[0] + "." for name in entries}
        for end in range(len(name))
        if name[end] == "."
    }
    for name, entry in [item for item in entries.items() if is_interpolated(item[1].value)]:
        present = (
            target
            for target in _targets(name, str(entry.value))
            if target in sections or target in entries
        )
        if (target := next(present, None)) in sections and len(entries) < MAX_NODES:
            del entries[name]
            for inner in [inner for inner in entries if inner.startswith(f"{target}.")]:
                entries[name + inner.removeprefix(target)] = entry._replace(value=f"${{{inner}}}")
            sections.add(name)
    return entries


def resolved(
    name: str,
    value: JsonValue,
    values: Mapping[str, JsonValue],
    hops: int = 0,
) -> "JsonValue | Opaque":
    """UNKNOWN where it needs a resolver, the environment or a mandatory key."""
    if value == "???" or hops > MAX_HOPS:
        return UNKNOWN
    if not isinstance(value, str) or "${" not in value:
        return value
    if whole := _PART.fullmatch(value) or _SELECT.fullmatch(value):
        target = _absolute(name, whole[1])
        if values.get(target, "???") != "???":
            return resolved(target, values[target], values, hops + 1)
        if whole.re is _PART:
            return UNKNOWN
        return resolved(name, _literal(whole[2] or "null"), values, hops + 1)
    pieces = _PART.split(value)
    if len(pieces) > MAX_HOPS or any("${" in text for text in pieces[::2]):
        return UNKNOWN
    # Each part costs more hops than a whole value, since a text can hold several.
    parts = [resolved(name, f"${{{target}}}", values, hops + 3) for target in pieces[1::2]]
    pieces[1::2] = map(str, parts)
    text = "".join(pieces)
    return UNKNOWN if UNKNOWN in parts or len(text) > MAX_CHARACTERS else text


def _targets(name: str, text: str) -> Iterator[str]:
    """The keys that a whole value is taken from, in the order in which they are tried."""
    while whole := _PART.fullmatch(text) or _SELECT.fullmatch(text):
        yield _absolute(name, whole[1])
        text = whole[2] or "" if whole.re is _SELECT else ""


def _absolute(name: str, target: str) -> str:
    dots = len(target) - len(target.lstrip("."))
    return ".".join([*name.split(".")[:-dots], target[dots:]]) if dots else target


def _literal(text: str) -> JsonValue:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] or number[2] else int(text)
    return _WORDS.get(text.lower(), text.strip("\"'"))
