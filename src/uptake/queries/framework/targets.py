"""What a question is asked of: a framework, on its default branch or at a release."""

import datetime as dt
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field

from packaging.version import Version
from pydantic import Field
from sqlalchemy import select

from uptake.domain.errors import InputError
from uptake.domain.frameworks import typed_name
from uptake.domain.schema import Schema
from uptake.domain.trees import SourceTree
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.errors import UnknownFrameworkError, UnknownVersionError
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import FrameworkRow, ReleaseRow
from uptake.store.tables.operations import HoldRow

NEAREST_EACH_SIDE = 2
# Sorts last, so that the newest releases are the nearest to a word.
_NO_NUMBER = Version("999!0")


class FrameworkSummary(Record):
    name: str
    short_name: str
    title: str
    company: str | None
    recipe_repositories: list[str]
    former_names: list[str]
    in_audit: bool
    as_of: dt.date | None = Field(description="The date of our copy. Null until it is read.")
    head: str | None


@dataclass(frozen=True, slots=True)
class Release:
    tag: str
    version: str
    commit: str
    date: dt.date


@dataclass(frozen=True, slots=True)
class UserCopy:
    """A version that is no stable release of ours: a commit, a dev version, a folder."""

    spec: str
    label: str
    assumed: str
    # What comes after it: the next release, or None for the default branch.
    following: Release | None = None
    tree: SourceTree | None = None
    schema: Schema | None = None
    commit: str | None = None


@dataclass(frozen=True, slots=True)
class Target:
    """With a `copy`, `release` is the last one before it, whose findings stand in."""

    framework: FrameworkSummary
    release: Release | None = None
    copy: UserCopy | None = field(default=None, kw_only=True)

    @property
    def tree(self) -> SourceTree | None:
        """The files of a version that is read on the spot."""
        return self.copy.tree if self.copy else None

    @property
    def assumed(self) -> str | None:
        """What stands in for the version that was asked for. Every answer must show it."""
        return self.copy.assumed if self.copy else None

    @property
    def tag(self) -> str | None:
        return self.release.tag if self.release else None

    @property
    def spec(self) -> str:
        """As a user types it."""
        return self.framework.short_name + (f"@{self.release.tag}" if self.release else "")

    @property
    def label(self) -> str:
        return self.framework.title + (f" {self.release.tag}" if self.release else "")


def frameworks(snapshot: Snapshot) -> dict[str, FrameworkSummary]:
    """The tracked frameworks by name, in the order that they are shown."""
    return snapshot.remember(_load_frameworks)


def releases(snapshot: Snapshot, framework: str) -> list[Release]:
    """Oldest version first."""
    return snapshot.remember(_load_releases).get(framework, [])


def held_frameworks(snapshot: Snapshot) -> list[str]:
    """The names of those that keep their earlier findings until the operator accepts the new."""
    return snapshot.remember(_load_held)


def find_targets(
    snapshot: Snapshot, spec: str | None = None, version: str | None = None
) -> list[Target]:
    """The target that `spec` names or, without one, every framework's default branch."""
    if spec:
        return [find_target(snapshot, spec, version)]
    if version:
        raise InputError("A version needs a framework.")
    return [Target(each) for each in frameworks(snapshot).values()]


def find_target(snapshot: Snapshot, spec: str, version: str | None = None) -> Target:
    """`spec` is `F` or `F@VERSION`. The version `latest` is the highest release."""
    name, at, pinned = (part.strip() for part in typed_name(spec).partition("@"))
    framework = _find_framework(snapshot, name)
    if at and not pinned:
        raise InputError(f"Give a version after the @, such as {framework.short_name}@latest.")
    if wanted := pinned or (version or "").strip():
        return Target(framework, _find_release(snapshot, framework, wanted))
    return Target(framework)


def _find_framework(snapshot: Snapshot, name: str) -> FrameworkSummary:
    if found := snapshot.remember(_index_frameworks).get(typed_name(name).casefold()):
        return found
    names = [each.short_name for each in frameworks(snapshot).values()]
    raise UnknownFrameworkError(
        f"No tracked framework is called {name}. Tracked: {', '.join(names) or 'none'}. "
        "`uptake framework add OWNER/NAME` tracks another.",
        names,
    )


def _find_release(snapshot: Snapshot, framework: FrameworkSummary, wanted: str) -> Release:
    known = releases(snapshot, framework.name)
    if not known:
        cause = "has no releases" if framework.as_of else "has not been read yet"
        raise UnknownVersionError(
            f"{framework.title} {cause}.{_hold_note(snapshot, framework)} Ask without a version.",
            [framework.short_name],
        )
    if wanted.casefold() == "latest":
        return known[-1]
    bare = wanted.casefold().removeprefix("v")
    for release in reversed(known):
        if bare in (release.tag.casefold().removeprefix("v"), release.version):
            return release
    number = _number(bare)
    ordered = sorted(known, key=lambda each: _number(each.version))
    middle = bisect(ordered, number, key=lambda each: _number(each.version))
    if middle and _number(ordered[middle - 1].version) == number != _NO_NUMBER:
        return ordered[middle - 1]
    nearest = ordered[max(middle - NEAREST_EACH_SIDE, 0) : middle + NEAREST_EACH_SIDE]
    tags = ", ".join(release.tag for release in nearest)
    raise UnknownVersionError(
        f"{framework.title} has no stable release {wanted} as of {framework.as_of}."
        f"{_hold_note(snapshot, framework)} Nearest: {tags}.",
        [Target(framework, release).spec for release in nearest],
    )


def _hold_note(snapshot: Snapshot, framework: FrameworkSummary) -> str:
    """A held framework shows none of the releases that came since."""
    is_held = framework.name in held_frameworks(snapshot)
    return " Its newer findings await the operator, and may have more releases." if is_held else ""


def _number(version: str) -> Version:
    try:
        return Version(version)
    except ValueError:
        return _NO_NUMBER


def _load_frameworks(snapshot: Snapshot) -> dict[str, FrameworkSummary]:
    query = rows_of(FrameworkRow).order_by(columns(FrameworkRow).position)
    rows = snapshot.connection.execute(query).mappings()
    return {row["name"]: FrameworkSummary(**row) for row in rows}


def _load_held(snapshot: Snapshot) -> list[str]:
    name = columns(HoldRow).framework
    return list(snapshot.connection.scalars(select(name).order_by(name)))


def _index_frameworks(snapshot: Snapshot) -> dict[str, FrameworkSummary]:
    """Of two that share a name, the first has it."""
    found: dict[str, FrameworkSummary] = {}
    for each in frameworks(snapshot).values():
        names = (each.name, each.short_name, each.title, *each.former_names)
        for name in (*names, *each.recipe_repositories):
            found.setdefault(name.casefold(), each)
    return found


def _load_releases(snapshot: Snapshot) -> dict[str, list[Release]]:
    by_framework = defaultdict(list)
    query = rows_of(ReleaseRow).order_by(columns(ReleaseRow).position)
    for row in snapshot.connection.execute(query):
        by_framework[row.framework].append(Release(row.tag, row.version, row.commit, row.date))
    return by_framework
