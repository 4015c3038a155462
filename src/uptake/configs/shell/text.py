"""Shell text that remembers where each character was typed, and which are not known."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

# What only running something would tell is moved to a private plane of Unicode. There it is
# never split, unquoted or expanded again, and it can still be shown as it was written.
_PRIVATE = 0xF0000
_HIDE = {code: _PRIVATE + code for code in range(128)}
_REVEAL = {hidden: code for code, hidden in _HIDE.items()}
_HIDDEN = re.compile(f"[{chr(_PRIVATE)}-{chr(_PRIVATE + 127)}]")


class TypedAt(NamedTuple):
    file: str
    line: int


@dataclass(slots=True)
class ShellText:
    chars: str
    origins: list[TypedAt]

    @classmethod
    def of_file(cls, chars: str, file: str, first_line: int = 1) -> "ShellText":
        origins: list[TypedAt] = []
        for number, line in enumerate(chars.split("\n"), first_line):
            origins += [TypedAt(file, number)] * (len(line) + 1)
        return cls(chars, origins[:-1])

    @classmethod
    def joined(cls, parts: Iterable["ShellText"], separator: str = "") -> "ShellText":
        chars: list[str] = []
        origins: list[TypedAt] = []
        for part in parts:
            if separator and chars:
                chars.append(separator)
                origins += [part.origin] * len(separator)
            chars.append(part.chars)
            origins += part.origins
        return cls("".join(chars), origins)

    def __getitem__(self, span: slice) -> "ShellText":
        return ShellText(self.chars[span], self.origins[span])

    @property
    def origin(self) -> TypedAt:
        return self.origins[0] if self.origins else TypedAt("", 0)

    @property
    def is_known(self) -> bool:
        return self.chars.isascii() or not _HIDDEN.search(self.chars)

    @property
    def shown(self) -> str:
        return self.chars if self.chars.isascii() else self.chars.translate(_REVEAL)

    def hidden(self) -> "ShellText":
        return ShellText(self.chars.translate(_HIDE), self.origins)

    def saying(self, chars: str) -> "ShellText":
        """Other characters, from the same place."""
        return ShellText(chars, [self.origin] * len(chars))


EMPTY = ShellText("", [])
