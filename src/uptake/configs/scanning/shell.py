"""Launch scripts: Hydra overrides and argparse flags, with plain shell variables filled in.

A value that cannot be worked out without running something keeps its `$`.
"""

import math
import re

from uptake.configs.scanning.entries import MODULE_KEY, ParsedConfig, ScannedSetting
from uptake.domain.errors import LimitError

MAX_VALUE_CHARACTERS = 4000
MAX_EXPANDED_CHARACTERS = 2_000_000
_TOKEN = re.compile(
    r"""\#[^\n]*|\\\n|[\n;()|&]
    | (?:[^\s'"$;()|&\\]++|"(?:[^"\\]++|\\.)*+"|'[^']*+'|\\[^\n]
        |\$\(\([^\n]{0,200}?\)\)|\$\([^()\n]*+\)|\$\{(?:[^{}\n]++|\{[^{}\n]*+\})*+\}|\$)++""",
    re.VERBOSE | re.DOTALL,
)
_ASSIGNMENT = re.compile(r"([+~]{0,2}[A-Za-z_][\w./@]*)\+?=(.*)", re.DOTALL)
_FLAG = re.compile(r"(--[A-Za-z][\w.-]*)(?:=(.*))?", re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)(?::?[-=]([^{}]*))?\}|\$(\w+)")
_ARITHMETIC = re.compile(r"\$\(\(([\w\s*+]+)\)\)")
_ARGUMENTS = re.compile(r"\s*+\\?\s*+(?:--[a-z][\w.-]*+|\w++\.[\w.]++=\S*+)\s+\S")
_STATEMENT_STARTS = {"export", "local", "readonly", "declare", "then", "else", "do"}
_SEPARATORS = set("\n;|&")


def parse_shell(text: str) -> ParsedConfig:
    script = _ShellScan()
    script.read(text, 1, is_argument_list=False)
    return ParsedConfig(script.entries)


class _ShellScan:
    def __init__(self) -> None:
        self.entries: list[ScannedSetting] = []
        self._variables: dict[str, str] = {}
        self._expanded = 0

    def read(self, text: str, line: int, is_argument_list: bool) -> None:
        at_start, in_array, flag_is_open = not is_argument_list, False, False
        previous = ""
        for token in _TOKEN.findall(text):
            if token in _SEPARATORS:
                at_start, flag_is_open = not (in_array or is_argument_list), False
            elif token in "()":
                in_array, flag_is_open = token == "(" and previous.endswith("="), False
                at_start = not in_array
            elif not token.startswith(("#", "\\\n")) and token not in _STATEMENT_STARTS:
                word = self._expand(token)
                assignment = _ASSIGNMENT.fullmatch(word)
                if assignment and at_start and assignment[1].isidentifier():
                    self._variables[assignment[1]] = assignment[2]
                    word = assignment[2]
                elif previous == "-m" and "." in word:
                    self.entries.append(ScannedSetting(MODULE_KEY, word, line))
                else:
                    at_start = False
                    flag_is_open = self._argument(word, line, flag_is_open)
                if not is_argument_list and token[-1] in "\"'" and self._holds_arguments(word):
                    self.read(word, line, is_argument_list=True)
            line += token.count("\n")
            previous = token

    def _argument(self, word: str, line: int, flag_is_open: bool) -> bool:
        """Records `word`; says whether a flag is waiting for its values."""
        if flag := _FLAG.fullmatch(word):
            self.entries.append(ScannedSetting(flag[1], flag[2] or "", line))
            return flag[2] is None
        if self._holds_arguments(word) or word.endswith(("[@]}", "$@")):
            return False
        override = _ASSIGNMENT.fullmatch(word)
        if override and not override[1].isupper():
            self.entries.append(ScannedSetting(override[1].lstrip("+"), override[2], line))
            return False
        if flag_is_open and word:
            last = self.entries[-1]
            value = f"{last.value} {word}".lstrip()[:MAX_VALUE_CHARACTERS]
            self.entries[-1] = last._replace(value=value)
        return flag_is_open

    def _expand(self, token: str) -> str:
        if "$" in token and not token.startswith("'"):
            # Twice, for a default that is itself a variable.
            for _ in range(2):
                token = _VARIABLE.sub(self._value, token[: MAX_VALUE_CHARACTERS * 4])
            token = _ARITHMETIC.sub(self._number, token)
        return token.replace('"', "").replace("'", "")[:MAX_VALUE_CHARACTERS]

    def _value(self, found: re.Match[str]) -> str:
        known = self._variables.get(found[1] or found[3])
        if known or (known is not None and found[2] is None):
            self._expanded += len(known)
            if self._expanded > MAX_EXPANDED_CHARACTERS:
                raise LimitError(f"its variables grow past {MAX_EXPANDED_CHARACTERS:,} characters")
            return known
        return found[0] if found[2] is None else found[2]

    def _number(self, found: re.Match[str]) -> str:
        terms = [
            [self._variables.get(factor.strip(), factor.strip()) for factor in term.split("*")]
            for term in found[1][:100].split("+")
        ]
        if not all(factor.isdecimal() and len(factor) < 19 for term in terms for factor in term):
            return found[0]
        return str(sum(math.prod(map(int, term)) for term in terms))

    def _holds_arguments(self, word: str) -> bool:
        """A quoted string such as `"--eps-clip 0.2 --use-tis"`."""
        return bool(_ARGUMENTS.match(word))
