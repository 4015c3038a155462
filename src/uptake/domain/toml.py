"""TOML from outside, refused before it can exhaust the parser."""

import re
import tomllib
from typing import Any

from uptake.domain.errors import InputError, LimitError

MAX_DEPTH = 32
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
# tomllib takes quadratic time and memory over the parts of one key.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,500}+"|'[^'\n]*+')[ \t]*+"""
_ENDLESS_KEY = re.compile(f"{_KEY_PART}(?:{_KEY_PART}){{{MAX_DEPTH}}}")


def load_toml(text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):
        raise LimitError(TOO_DEEP)
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise LimitError(TOO_DEEP) from error
    except ValueError as error:
        raise InputError(f"it is not valid TOML: {error}") from error
