"""Keyword arguments of config objects, as in `GRPOConfig(loss_type="cispo")`."""

import re
from collections.abc import Iterator

from uptake.configs.scanning.entries import ParsedConfig, ScannedSetting
from uptake.domain.errors import InputError

_MAX_CHARACTERS_READ_AGAIN = 2_000_000
_CALL = re.compile(r"(?:Config|Arguments|Args)\(((?:[^()#]|#.*+|\([^()]*+\))*+)(\))?")
_KEYWORD = re.compile(r"""#.*|(?<!\w)(\w++)\s*=\s*("[^"\n]*"|'[^'\n]*'|\[[^\]\[]*\]|[^\s,()]+)""")


def parse_calls(text: str) -> ParsedConfig:
    entries, line, counted = [], 1, 0
    for call in _closed_calls(text):
        for found in _KEYWORD.finditer(text, call.start(1), call.end(1)):
            line += text.count("\n", counted, found.start())
            counted = found.start()
            if found[1]:
                entries.append(ScannedSetting(found[1], found[2].strip("\"'"), line))
    return ParsedConfig(entries)


def _closed_calls(text: str) -> Iterator[re.Match[str]]:
    position = read_again = 0
    while call := _CALL.search(text, position):
        if call[2]:
            yield call
            position = call.end()
            continue
        # A call that is nested too deeply to read may hold others that are not.
        position = call.start(1)
        read_again += call.end() - position
        if read_again > _MAX_CHARACTERS_READ_AGAIN:
            raise InputError("it has too many calls that are never closed")
