"""The notation in which the catalog says how a method is usually spelled."""

import re
from dataclasses import dataclass

_NOTATION = re.compile(r"([\w*.-]+)(?:=(?:<([^<>]+)>|([\w*.+-]+)))?(?: & (\w+))?", re.ASCII)
NAMED = "named"
NAMED_THINGS = ("class", "function", "entrypoint")


@dataclass(frozen=True, slots=True)
class Spelling:
    """`key`, `key=value` or `key=<suggested value>`, and optionally ` & word`.

    `*` stands for any text, and a key of just `*` for any key that chooses part of the
    algorithm. With ` & word`, the same file must also have an option that contains the word.
    With ` & named`, the framework must also cite the method, or name an example or commit for it.
    """

    key: str
    value: str | None = None
    suggested: str | None = None
    beside: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Spelling":
        found = _NOTATION.fullmatch(text.strip())
        if not found:
            raise ValueError(f"{text!r} is not `key`, `key=value` or `key=<suggested value>`")
        key = re.sub(r"[.-]", "_", found[1].lstrip("-").lower())
        if not key.strip("*_") and not (found[3] or "").strip("*"):
            raise ValueError(f"{text!r} would match every option")
        return cls(key, found[3], found[2], found[4])

    @property
    def is_switch(self) -> bool:
        return (self.value or "").lower() in ("true", "false")
