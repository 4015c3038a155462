"""The values that code compares a key with."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_COMPARED = re.compile(
    r"""["']?\]? (==|!=|in|not in) ([\[({][^\])}]*[\])}]|"[^"\n]*"|'[^'\n]*'|[\w.]+)"""
)
_TEXT = re.compile(r"""["']([^"'\n]*)["']""")
_ONLY_TEXTS = re.compile(r"""(?:["'][^"'\n]*["']|None|#.*|[\s,\[\](){}])*+""")
_COPIED = re.compile(r" = [\w.]+\n")
_OWNER = r"""[\w.]*(?:\[["'])?"""
_ASSERTED = re.compile(rf" {{4,8}}assert {_OWNER}")
_GUARDED = re.compile(rf" {{4,8}}if {_OWNER}")
_LAST_BRANCH = re.compile(rf"( +)elif {_OWNER}")


class Comparisons(NamedTuple):
    """`refuses_others` says that any other value raises; `is_whole` that all are literal."""

    values: tuple[str, ...]
    refuses_others: bool
    is_whole: bool


@dataclass(frozen=True)
class ComparisonsOf:
    name: str

    def __call__(self, text: str) -> Comparisons:
        values: list[str] = []
        refuses_others, is_whole = False, f"{self.name}.startswith(" not in text
        position = text.find(self.name)
        while position > 0:
            end = position + len(self.name)
            is_the_name = not (text[position - 1].isalnum() or text[position - 1] == "_")
            if is_the_name and (compared := _COMPARED.match(text, end)):
                before = text[text.rfind("\n", 0, position) + 1 : position]
                if _ONLY_TEXTS.fullmatch(compared[2]):
                    values += _TEXT.findall(compared[2])
                    refuses_others |= _refuses(before, compared[1], text, compared.end())
                else:
                    is_whole = False
            elif (
                is_the_name
                and text[position - 1] == "."
                and text.startswith((" = ", ".lower("), end)
            ):
                # Another spelling may be turned into one of these.
                is_whole &= (
                    _COPIED.match(text, end) is not None
                    and self.name in text[end : text.find("\n", end)]
                )
            position = text.find(self.name, end)
        return Comparisons(tuple(dict.fromkeys(values)), refuses_others, is_whole)


def _refuses(before: str, operator: str, text: str, end: int) -> bool:
    """Only at a function's top level, or as the end of a chain: a deeper check has conditions."""
    after = text[end : end + 4000]
    if operator == "in" and _ASSERTED.fullmatch(before):
        return after.startswith((",", "\n"))
    if operator == "not in" and _GUARDED.fullmatch(before):
        return re.match(r":\s+raise ", after) is not None
    branch = _LAST_BRANCH.fullmatch(before)
    return bool(
        branch and re.match(rf":.*\n(?:{branch[1]} .*\n|\n)*+{branch[1]}else:\s+raise ", after)
    )
