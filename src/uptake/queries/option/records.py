"""A key as pages, the API and the command line show it."""

import datetime as dt
import json
import math
from typing import Any

from pydantic import Field

from uptake.domain.schema import EntryKind, JsonValue, Loader, SchemaKey, UnknownKeys
from uptake.domain.storable import storable
from uptake.queries.base import Record
from uptake.renames.key_changes import KeyChangeKind


class KeyEvent(Record):
    """One change to a key. `key` is its name before that."""

    change: KeyChangeKind
    key: str
    release: str | None = Field(description="Null for the default branch.")
    date: dt.date | None
    use: str | None = Field(default=None, description="The spelling that took its place.")
    before: Any = Field(default=None, description="The default, where that changed.")
    after: Any = None
    summary: str
    url: str | None


class ChangedKey(KeyEvent):
    entry_points: list[str] = Field(description="Those that it bears on, by their earlier names.")


class KeyDeclaration(Record):
    """A key as some entry points take it."""

    entry_points: list[str]
    default: Any = Field(description="A JSON value. Null too where it is not known.")
    default_is_known: bool
    default_expression: str | None = Field(
        description="What computes a default that is no literal."
    )
    type: str | None
    choices: list[Any]
    required: bool
    read: bool | None = Field(description="Whether the code reads it. Null where we cannot tell.")
    needs_plus: bool = Field(description="Hydra takes it only after a `+`.")
    only_with: list[str] = Field(description="Settings of which one must be made for it to exist.")
    aliases: list[str]
    path: str
    line: int
    url: str | None

    @property
    def default_text(self) -> str:
        if self.required or self.default_expression:
            return "required" if self.required else str(self.default_expression)
        return value_text(self.default) if self.default_is_known else "not known"

    @property
    def remarks(self) -> list[str]:
        choices = ", ".join(v if isinstance(v, str) else value_text(v) for v in self.choices)
        conditions = " or ".join(self.only_with[:3]) + " …" * (len(self.only_with) > 3)
        found = {
            "Not read": self.read is False,
            f"One of {choices}": self.choices,
            f"Only with {conditions}": self.only_with,
        }
        return [remark for remark, applies in found.items() if applies]


class ListedKey(KeyDeclaration):
    """As the most central entry point that has the key takes it."""

    key: str = Field(description="Whole, as typed, less any `+`.")
    history: list[KeyEvent] = Field(description="In the first of `entry_points`, oldest first.")
    others: list[KeyDeclaration] = Field(description="Where other entry points take it otherwise.")


class ListedEntryPoint(Record):
    name: str
    kind: EntryKind
    aliases: list[str]
    loader: Loader
    unknown_keys: UnknownKeys
    keys: int
    open_parts: list[str] = Field(description="Where it takes keys that we cannot list.")
    url: str | None


class FoundKey(Record):
    """A key of some release."""

    key: str
    framework: str
    short_name: str
    title: str
    last_release: str | None = Field(description="Null where the default branch has it.")


def shown(value: JsonValue) -> JsonValue:
    """JSON has no infinity, and a page no half of a surrogate pair."""
    if isinstance(value, list):
        return [shown(inner) for inner in value]
    if isinstance(value, dict):
        return {storable(name): shown(inner) for name, inner in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return storable(value) if isinstance(value, str) else value


def value_text(value: JsonValue) -> str:
    return json.dumps(shown(value), ensure_ascii=False)


def default_in_words(key: SchemaKey) -> str:
    return "none (it must be set)" if key.required else value_text(key.default)
