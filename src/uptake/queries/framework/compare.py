"""Two frameworks, or two releases of one: what moving from the first to the second changes."""

import datetime as dt

from pydantic import Field

from uptake.domain.vocabulary import Status
from uptake.queries.advisory.listing import ListedAdvisory, is_affected, listed
from uptake.queries.advisory.rows import issues_of
from uptake.queries.base import Record
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.cells import Cell, cell
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.method.check import Named
from uptake.queries.method.summary import every_method
from uptake.queries.option.changes import KeyComparison, compare_keys
from uptake.queries.snapshot import Snapshot


class Side(Record):
    framework: str
    release: str | None
    spec: str = Field(description="`F` or `F@VERSION`.")
    label: str
    as_of: dt.date | None
    assumed: str | None = Field(default=None, description="What stands in for that version.")


class Compared(Named):
    before: Cell
    after: Cell


class Comparison(Record):
    before: Side
    after: Side
    gained: list[Compared]
    lost: list[Compared]
    respelled: list[Compared] = Field(description="On both sides, under different settings.")
    kept: list[Compared] = Field(description="On both sides, under the same setting.")
    undecided: list[Compared] = Field(description="On one side, and `unknown` on the other.")
    keys: KeyComparison | None = Field(default=None, description="Null for two frameworks.")
    issues_gained: list[ListedAdvisory] = Field(
        default_factory=list, description="Known issues of the second alone: fixes that it lacks."
    )
    issues_cured: list[ListedAdvisory] = Field(
        default_factory=list, description="Of the first alone. Both are empty for two frameworks."
    )


def compare(
    snapshot: Snapshot, before: Target, after: Target, entry: str | None = None
) -> Comparison:
    """`entry` limits the keys to one entry point's."""
    known = every_method(snapshot)
    slugs = (found_in(snapshot, before).keys() | found_in(snapshot, after).keys()) & known.keys()
    groups: dict[str, list[Compared]] = {
        name: [] for name in ("gained", "lost", "respelled", "kept", "undecided")
    }
    for method in sorted(map(known.__getitem__, slugs), key=lambda m: (m.name.casefold(), m.slug)):
        old, new = cell(snapshot, method, before), cell(snapshot, method, after)
        if group := _group(old, new):
            groups[group].append(Compared(**vars(Named.of(method)), before=old, after=new))
    keys = compare_keys(snapshot, before, after, entry)
    return Comparison(
        before=side_of(before),
        after=side_of(after),
        keys=keys,
        issues_gained=_issues_of_one(snapshot, after, before) if keys else [],
        issues_cured=_issues_of_one(snapshot, before, after) if keys else [],
        **groups,
    )


def _issues_of_one(snapshot: Snapshot, target: Target, other: Target) -> list[ListedAdvisory]:
    """Newest first. A fork's are known by the commits that it shares with its upstream."""
    own, theirs = (
        [issue for issue in issues_of(snapshot, side.framework.name) if is_affected(issue, side)]
        for side in (target, other)
    )
    shared = {issue.commit for issue in theirs}
    return [listed(snapshot, issue) for issue in reversed(own) if issue.commit not in shared]


def _group(old: Cell, new: Cell) -> str | None:
    had, has = old.status in IN_THE_CODE, new.status in IN_THE_CODE
    if had and has:
        selectors = [[setting.text for setting in side.settings[:1]] for side in (old, new)]
        return "kept" if selectors[0] == selectors[1] else "respelled"
    if not had and not has:
        return None
    if Status.UNKNOWN in (old.status, new.status):
        return "undecided"
    return "gained" if has else "lost"


def side_of(target: Target) -> Side:
    return Side(
        framework=target.framework.name,
        release=target.release.tag if target.release else None,
        spec=target.spec,
        label=target.label,
        as_of=target.framework.as_of,
        assumed=target.assumed,
    )
