"""What OmegaConf's `${...}` comes to when nothing is overridden."""

import re
from collections.abc import Container, Mapping

from uptake.domain.schema import JsonValue
from uptake.schema.python.values import UNKNOWN, Opaque

MAX_HOPS = 12
MAX_CHARACTERS = 2000
_PART = re.compile(r"\$\{([\w.]+)\}")
_SELECT = re.compile(r"\$\{oc\.select:\s*([\w.]+)\s*(?:,\s*(.*?)\s*)?\}")
_NUMBER = re.compile(r"-?\d{1,30}(\.\d*)?([eE]-?\d{1,2})?")
_WORDS: dict[str, JsonValue] = {"null": None, "true": True, "false": False, "[]": [], "{}": {}}


def is_interpolated(value: JsonValue) -> bool:
    return isinstance(value, str) and "${" in value


def resolved(
    name: str,
    value: JsonValue,
    values: Mapping[str, JsonValue],
    sections: Container[str],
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
            return resolved(target, values[target], values, sections, hops + 1)
        if whole.re is _PART or target in sections:
            return UNKNOWN
        return resolved(name, _literal(whole[2] or "null"), values, sections, hops + 1)
    pieces = _PART.split(value)
    if len(pieces) > MAX_HOPS or any("${" in text for text in pieces[::2]):
        return UNKNOWN
    # Each part costs more hops than a whole value, since a text can hold several.
    parts = [
        resolved(name, f"${{{target}}}", values, sections, hops + 3) for target in pieces[1::2]
    ]
    pieces[1::2] = map(str, parts)
    text = "".join(pieces)
    return UNKNOWN if UNKNOWN in parts or len(text) > MAX_CHARACTERS else text


def _absolute(name: str, target: str) -> str:
    dots = len(target) - len(target.lstrip("."))
    return ".".join([*name.split(".")[:-dots], target[dots:]]) if dots else target


def _literal(text: str) -> JsonValue:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] or number[2] else int(text)
    return _WORDS.get(text.lower(), text.strip("\"'"))
