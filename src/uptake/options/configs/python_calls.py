"""Keyword arguments of config objects, as in `GRPOConfig(loss_type="cispo")`."""

import re

from uptake.options.configs.entries import Entry, ParsedConfig

_CALL = re.compile(r"(?:Config|Arguments|Args)\(((?:[^()#]|#.*+|\([^()]*+\))*+)\)")
_KEYWORD = re.compile(r"""#.*|(?<!\w)(\w++)\s*=\s*("[^"\n]*"|'[^'\n]*'|\[[^\]\[]*\]|[^\s,()]+)""")


def parse_calls(text: str) -> ParsedConfig:
    entries, line, counted = [], 1, 0
    for call in _CALL.finditer(text):
        for found in _KEYWORD.finditer(text, call.start(1), call.end(1)):
            line += text.count("\n", counted, found.start())
            counted = found.start()
            if found[1]:
                entries.append(Entry(found[1], found[2].strip("\"'"), line))
    return ParsedConfig(entries)
