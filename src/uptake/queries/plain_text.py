"""Keep text from strangers from acting on a terminal, a page or a spreadsheet."""

import json
import re

from uptake.domain.records import counted as counted

# Controls, line separators, lone surrogates, and the marks that reorder text.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ACTIVE_IN_A_PAGE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def inert(text: str) -> str:
    """One line that a terminal only prints."""
    return _ACTIVE.sub(" ", text)


def without_controls(document: str) -> str:
    """Its lines and tabs stay. An override in one title would reorder the text after it."""
    return _ACTIVE_IN_A_PAGE.sub("", document)


def spreadsheet_cell(value: object) -> str:
    """Null is empty and other values are JSON. An apostrophe keeps text from being a formula."""
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    text = inert(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
