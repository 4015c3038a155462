"""The answer of `uptake explain`."""

from typing import Literal

from pydantic import Field

from uptake.domain.usage import Difference, Setting
from uptake.domain.vocabulary import Status, Syntax, Tier
from uptake.queries.base import Place, Record
from uptake.queries.framework.compare import Side
from uptake.queries.implementation.fixes import Fix
from uptake.queries.method.check import Named
from uptake.renames.setting_changes import SettingChange

KeyProblem = Literal["renamed", "deprecated", "ignored", "unavailable", "unconfirmed"]


class Written(Record):
    """A setting as the input has it, with its variables filled in."""

    key: str
    value: str
    text: str
    line: int | None


class MethodInUse(Named):
    part_of: str | None
    status: Status
    tier: Tier | None
    turned_on_by: list[Written] = Field(description="Empty for a method that is on by default.")
    doubt: str | None = Field(description="Why it may not be on after all.")
    settings: list[Setting]
    setting_changes: list[SettingChange] = Field(description="Renames and changed defaults.")
    fixes: list[Fix] = Field(description="Those that the release lacks.")
    lowest_release_with_all_fixes: str | None
    evidence: list[Place]


class KeyNotice(Written):
    """A key that does not do here what it does elsewhere."""

    problem: KeyProblem
    method: str | None
    name: str | None
    note: str
    use: str | None = Field(description="The spelling that works, where one is known.")
    evidence: list[Place]


class Unread(Record):
    line: int | None
    text: str
    reason: str
    matters: bool = Field(description="False where the key has no bearing on any method.")


class Moved(Named):
    """A method of the input, in the target."""

    was_default: bool = Field(description="The input has it only by default.")
    status: Status
    tier: Tier | None
    note: str
    settings: list[Setting] = Field(description="With the input's number, where that carries over.")
    fixes: list[Fix]
    differences: list[Difference]
    evidence: list[Place]


class Migration(Record):
    target: Side
    kept: list[Moved]
    lost: list[Moved]
    undecided: list[Moved] = Field(description="Their status in the target is `unknown`.")
    added_by_default: list[MethodInUse]
    keys: list[KeyNotice] = Field(description="Empty unless the framework stays the same.")


class Explanation(Record):
    source: Side
    syntax: Syntax
    settings_read: int
    methods: list[MethodInUse] = Field(description="Those that the input turns on.")
    on_by_default: list[MethodInUse]
    keys: list[KeyNotice]
    unread: list[Unread] = Field(description="At most 200, those that matter first.")
    to: Migration | None
