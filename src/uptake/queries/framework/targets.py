"""What a question is asked of: a framework, on its default branch or at a release."""

import datetime as dt
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection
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
COMMIT = re.compile(r"[0-9a-f]{7,40}")
_PIN = re.compile(r"(?:\[[\w\s,.-]*\])?\s*(@|={2,3})")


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
    has_python: bool = True
    renamed_to: str | None = Field(default=None, description="Its name on GitHub today.")
    upstream: str | None = Field(default=None, description="The framework that it is a fork of.")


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
    # The releases that it lies between, or the one it is made from. None is the default branch.
    neighbours: tuple[Release | None, ...]
    # The commits that it is known to hold.
    commits: Collection[str] = ()
    # False where no version or commit of ours is near it, as for a release later than our copy.
    is_placed: bool = True
    # It has a key or a choice that its neighbours lack, as a fork may.
    adds_keys: bool = False
    tree: SourceTree | None = None
    schema: Schema | None = None
    commit: str | None = None


@dataclass(frozen=True, slots=True)
class Target:
    """With a `copy`, `release` is the nearest one, whose findings stand in."""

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
        if self.copy:
            return self.copy.spec
        return self.framework.short_name + (f"@{self.release.tag}" if self.release else "")

    @property
    def label(self) -> str:
        if self.copy:
            return self.copy.label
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
    return [Target(framework) for framework in frameworks(snapshot).values()]


def find_target(snapshot: Snapshot, spec: str, version: str | None = None) -> Target:
    """`spec` is `F`, `F@VERSION` or `F==VERSION`. The version `latest` is the highest release.

    It takes only what our findings are exactly of; `real_versions` takes the rest.
    """
    name, wanted = split_spec(spec, version)
    framework = find_framework(snapshot, name)
    commit = wanted.casefold() if COMMIT.fullmatch(wanted.casefold()) else None
    known = releases_named(snapshot, framework, name)
    tagged = [release for release in known if commit and release.commit.startswith(commit)]
    if tagged or not wanted or (commit and (framework.head or "").startswith(commit)):
        return Target(framework, tagged[-1] if tagged else None)
    return Target(framework, _find_release(snapshot, framework, known, wanted))


def split_spec(spec: str, version: str | None = None) -> tuple[str, str]:
    """The name, and the version or nothing. Extras, as in `verl[vllm]==0.6.1`, are left out."""
    name, *pin = (part.strip() for part in _PIN.split(typed_name(spec), maxsplit=1))
    if pin and not pin[1]:
        raise InputError(f"Give a version after the {pin[0]}, such as {name}@latest.")
    if pin and version and pin[1].removeprefix("v") != version.strip().removeprefix("v"):
        raise InputError(f"Two versions are given, {pin[1]} and {version}. Give one.")
    return name, pin[1] if pin else (version or "").strip()


def releases_named(snapshot: Snapshot, framework: FrameworkSummary, name: str) -> list[Release]:
    """Where a repository tags two packages, `skyrl-train==0.2.0` is not `skyrl==0.2.0`."""
    known = releases(snapshot, framework.name)
    package = _canonical(name)
    if package == _canonical(framework.short_name):
        return known
    return [release for release in known if _package_of(release) == package] or known


def framework_called(snapshot: Snapshot, name: str) -> FrameworkSummary | None:
    """By any of its names, or that of its package."""
    index = snapshot.remember(_index_frameworks)
    return index.get(typed_name(name).casefold()) or index.get(_canonical(name))


def find_framework(snapshot: Snapshot, name: str) -> FrameworkSummary:
    if found := framework_called(snapshot, name):
        return found
    names = [framework.short_name for framework in frameworks(snapshot).values()]
    raise UnknownFrameworkError(
        f"No tracked framework is called {name}. Tracked: {', '.join(names) or 'none'}. "
        "`uptake framework add OWNER/NAME` tracks another.",
        names,
    )


def _find_release(
    snapshot: Snapshot, framework: FrameworkSummary, known: list[Release], wanted: str
) -> Release:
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
    ordered = sorted(known, key=lambda release: _number(release.version))
    middle = bisect(ordered, number, key=lambda release: _number(release.version))
    if middle and _number(ordered[middle - 1].version) == number != _NO_NUMBER:
        return ordered[middle - 1]
    nearest = ordered[max(middle - NEAREST_EACH_SIDE, 0) : middle + NEAREST_EACH_SIDE]
    tags = ", ".join(release.tag for release in nearest)
    is_newer = middle == len(ordered) and number != _NO_NUMBER
    advice = " On the command line, the path of its installed package is read too." * is_newer
    raise UnknownVersionError(
        f"{framework.title} has no stable release {wanted} as of {framework.as_of}."
        f"{_hold_note(snapshot, framework)} Nearest: {tags}.{advice}",
        [Target(framework, release).spec for release in nearest],
    )


def _canonical(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


def _package_of(release: Release) -> str:
    return _canonical(release.tag.removesuffix(release.version).rstrip("vV").rstrip("-_/@"))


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
    for framework in frameworks(snapshot).values():
        names = (framework.name, framework.short_name, framework.title, *framework.former_names)
        for name in filter(None, (*names, framework.renamed_to, *framework.recipe_repositories)):
            found.setdefault(name.casefold(), framework)
    for framework in frameworks(snapshot).values():
        for package in filter(None, map(_package_of, releases(snapshot, framework.name))):
            found.setdefault(package, framework)
    return found


def _load_releases(snapshot: Snapshot) -> dict[str, list[Release]]:
    by_framework = defaultdict(list)
    query = rows_of(ReleaseRow).order_by(columns(ReleaseRow).position)
    for row in snapshot.connection.execute(query):
        by_framework[row.framework].append(Release(row.tag, row.version, row.commit, row.date))
    return by_framework
