"""`[ ... ]` and `[[ ... ]]`. None stands for a result that only running the script would give."""

import operator
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from uptake.configs.shell.text import ShellText

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "-eq": operator.eq,
    "-ne": operator.ne,
    "-lt": operator.lt,
    "-le": operator.le,
    "-gt": operator.gt,
    "-ge": operator.ge,
}
_INTEGER = re.compile(r"-?[0-9]{1,18}")


def negated(result: bool | None) -> bool | None:
    return None if result is None else not result


def matches(word: ShellText, pattern: ShellText) -> bool | None:
    return fnmatchcase(word.chars, pattern.chars) if word.is_known and pattern.is_known else None


def holds(words: list[ShellText]) -> bool | None:
    chars = [word.chars for word in words]
    if "(" in chars:
        return None
    for junctions, decisive in ((("||", "-o"), True), (("&&", "-a"), False)):
        for index in range(1, len(words) - 1):
            if chars[index] in junctions:
                results = {holds(words[:index]), holds(words[index + 1 :])}
                return (
                    decisive if decisive in results else None if None in results else not decisive
                )
    match chars:
        case ["!", _, *_]:
            return negated(holds(words[1:]))
        case [_, "=" | "==", _]:
            return matches(words[0], words[2])
        case [_, "!=", _]:
            return negated(matches(words[0], words[2]))
        case [left, name, right] if name in _COMPARISONS:
            are_numbers = _INTEGER.fullmatch(left) and _INTEGER.fullmatch(right)
            return _COMPARISONS[name](int(left), int(right)) if are_numbers else None
        case ["-z", _]:
            return negated(holds(words[1:]))
        case ["-n", last] | [last]:
            return bool(last) if words[-1].is_known or any(map(str.isascii, last)) else None
    return None
