"""Whether a key can take a value, and how values are written."""

import json
import re
from dataclasses import dataclass

from uptake.checking.lookup import are_siblings, closest
from uptake.configs.records import GivenSetting, Notation
from uptake.domain.schema import JsonValue, SchemaKey

_NULLS = ("null", "none", "~")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHORT_BOOLEANS = ("t", "f", "y", "n", "0", "1")
_INTEGER = re.compile(r"[-+]?\d[\d_]*")
_PLAIN_TYPES = {"int": "a whole number", "float": "a number", "bool": "true or false"}
_MAX_CHOICES_SHOWN = 12


@dataclass(frozen=True)
class ValueFault:
    expected: str
    is_refused: bool
    use: str | None = None


def value_fault(setting: GivenSetting, key: SchemaKey) -> ValueFault | None:
    value = setting.value
    if setting.notation is Notation.FLAG and key.switch is not None:
        takes_none = value and not key.type_is_enforced and key.type in ("", "bool")
        return ValueFault("no value", is_refused=False) if takes_none else None
    if setting.notation is Notation.FLAG and not value and key.type in ("int", "float"):
        return ValueFault(_PLAIN_TYPES[key.type], False) if key.type_is_enforced else None
    if not value or value == "???" or value[:1] in "{<" or same_value(value, key.default):
        return None
    if value.lower() in _NULLS and (key.default is None or "None" in key.type or not key.choices):
        return None
    has_choices = not all(isinstance(choice, bool) for choice in key.choices)
    return _choice_fault(setting, key) if has_choices else _type_fault(setting, key)


def same_value(typed: str, value: JsonValue) -> bool:
    if value is None:
        return typed.lower() in _NULLS
    if isinstance(value, bool):
        return _BOOLEANS.get(typed.lower()) is value
    if isinstance(value, int | float):
        return _number(typed) == value
    if isinstance(value, list):
        items = _items(typed)
        return len(items) == len(value) and all(map(same_value, items, value))
    return typed == value


def written(value: JsonValue, notation: Notation) -> str:
    if notation is Notation.ARGUMENT:
        return repr(value)
    return value if isinstance(value, str) and value else json.dumps(value, separators=(",", ":"))


def _choice_fault(setting: GivenSetting, key: SchemaKey) -> ValueFault | None:
    is_list = setting.value[:1] == "[" or setting.notation is Notation.FLAG
    words = [written(choice, Notation.FIELD) for choice in key.choices]
    for item in _items(setting.value) if is_list else [setting.value]:
        if not any(same_value(item, choice) for choice in key.choices):
            by_case = next((word for word in words if word.lower() == item.lower()), None)
            near = by_case or closest(item, words, len(item) // 5)
            # Where a list of choices is only a hint, a value that is unlike them all may be right.
            is_slip = (
                near and not by_case and closest(item, [near], 1) and not are_siblings(item, near)
            )
            if key.choices_are_closed or is_slip:
                shown = ", ".join(words[:_MAX_CHOICES_SHOWN]) + ", …" * bool(
                    words[_MAX_CHOICES_SHOWN:]
                )
                return ValueFault(f"one of {shown}", key.choices_are_closed, near)
    return None


def _type_fault(setting: GivenSetting, key: SchemaKey) -> ValueFault | None:
    types = {name.strip() for name in key.type.split("|")} - {"None"}
    value = setting.value.lower()
    if not types or not types <= _PLAIN_TYPES.keys():
        return None
    is_number = _number(value) is not None
    is_lenient = setting.notation is not Notation.FLAG or not key.type_is_enforced
    if "bool" in types and (value in _BOOLEANS or value in _SHORT_BOOLEANS):
        return None
    if "float" in types and is_number:
        return None
    if "int" in types and (_INTEGER.fullmatch(value) or (is_number and is_lenient)):
        return None
    # A type that is only that of the default says little about another number or a list.
    if not key.type_is_enforced and (is_number or value in _BOOLEANS or value[:1] == "["):
        return None
    expected = " or ".join(words for name, words in _PLAIN_TYPES.items() if name in types)
    return ValueFault(expected, key.type_is_enforced)


def _number(typed: str) -> float | None:
    try:
        return float(typed)
    except ValueError:
        return None


def _items(typed: str) -> list[str]:
    return re.findall(r"""[^\s,\[\]'"]+""", typed)
