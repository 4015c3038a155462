"""Values as a config or a profile writes them, and as rules compare them."""

import re
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache

Scalar = str | float | bool | None
KeyValue = Scalar | tuple[Scalar, ...]
# As it is written: TOML has no null, so that is the text "null".
WrittenValue = bool | int | float | str | tuple[bool | int | float | str, ...]
NULL = "null"


class Unknown(Enum):
    """The value of a key that is computed, or set in a file that was not opened."""

    VALUE = "unknown"


UNKNOWN = Unknown.VALUE
KeyValues = Mapping[str, KeyValue | Unknown]

_WORDS: dict[str, Scalar] = {"true": True, "false": False, "yes": True, "no": False}
_WORDS |= dict.fromkeys((NULL, "none", "~", ""))
_NUMBER = re.compile(r"[-+]?(?:\d[\d_]*\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|[-+]?inf", re.ASCII)


@lru_cache(4096, typed=True)
def scalar(written: object) -> Scalar:
    if isinstance(written, bool | int | float):
        return written
    text = str(written).strip().strip("'\"")
    if (lower := text.lower()) in _WORDS:
        return _WORDS[lower]
    if _NUMBER.fullmatch(lower):
        return whole_if_possible(float(lower.replace("_", "")))
    return text


def items(written: WrittenValue, separator: str) -> tuple[Scalar, ...] | None:
    """A list's items, however its syntax brackets them. None for null."""
    if isinstance(written, tuple):
        return tuple(map(scalar, written))
    if scalar(written) is None:
        return None
    parts = re.split(rf"[\s,\[\](){{}}{re.escape(separator)}]+", str(written).strip("'\""))
    return tuple(map(scalar, filter(None, parts)))


def whole_if_possible(number: float) -> float:
    """Rounded, so that 1.28 - 1 is written as 0.28."""
    rounded = float(f"{number:.12g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
