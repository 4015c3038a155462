"""A version that is no stable release: a commit, or a dev, pre-release or local version.

The nearest release stands in for it, and the target says so.
"""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress

from packaging.version import InvalidVersion, Version
from sqlalchemy import select

from uptake.queries.errors import UnknownVersionError
from uptake.queries.framework.targets import (
    COMMIT,
    FrameworkSummary,
    Release,
    Target,
    UserCopy,
    find_framework,
    find_target,
    find_targets,
    releases,
    releases_named,
    split_spec,
)
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.code import CommitRow

# As setuptools-scm and `git describe` write it.
_COMMIT_IN_VERSION = re.compile(r"[+.-]g(?:it\.?)?([0-9a-f]{6,40})\b|\+([0-9a-f]{7,40})\b")
_DESCRIBED = re.compile(r"-(\d+)-(g[0-9a-f]+)(?:-dirty)?$")
Neighbours = tuple[Release | None, ...]


def find_real_targets(
    snapshot: Snapshot, spec: str | None, version: str | None = None
) -> list[Target]:
    if not spec:
        return find_targets(snapshot, None, version)
    return [find_real_target(snapshot, spec, version)]


def find_real_target(snapshot: Snapshot, spec: str, version: str | None = None) -> Target:
    """Like `find_target`. Whoever calls it must show the target's `assumed`. It opens no path."""
    try:
        return find_target(snapshot, spec, version)
    except UnknownVersionError as error:
        refusal = error
    name, wanted = split_spec(spec, version)
    framework, commit = find_framework(snapshot, name), commit_in(wanted)
    if commit and (placed := place_commit(snapshot, framework, [commit])):
        return _standing_in(
            framework, wanted, placed, commits=commits_held(snapshot, framework, [commit])
        )
    if framework.as_of and (
        placed := place_version(releases_named(snapshot, framework, name), wanted)
    ):
        lacked = f" Our copy lacks the commit {commit}." if commit else ""
        return _standing_in(framework, wanted, placed, lacked)
    if COMMIT.fullmatch(wanted.casefold()):
        raise UnknownVersionError(
            f"Our copy of {framework.title} has no commit {wanted}. Run `uptake sync code "
            f"--framework {framework.short_name}`, or on the command line give a checkout's path.",
            [framework.short_name],
        )
    raise refusal


def commit_in(version: str) -> str | None:
    """The commit that a version is or names."""
    version = version.casefold()
    found = _COMMIT_IN_VERSION.search(version)
    return version if COMMIT.fullmatch(version) else found and (found[1] or found[2])


def place_version(known: Sequence[Release], version: str) -> Neighbours | None:
    """The versions of ours that it lies between, the one that best stands in for it first."""
    try:
        number = Version(_DESCRIBED.sub(r".post\1.dev0+\2", version))
    except InvalidVersion:
        return None
    if not known:
        return (None,) if number.is_prerelease or number.local else None
    numbered = {Version(release.version): release for release in known}
    if same := numbered.get(Version(number.public)):
        return (same,)
    earlier = max((other for other in numbered if other < number), default=None)
    later = min((other for other in numbered if other > number), default=None)
    if not number.is_prerelease or earlier is None:
        return (numbered[later],) if later and later.release == number.release else None
    if later is None:
        return (None, numbered[earlier]) if _is_next(earlier, number) else None
    # A release candidate is nearly its release; a dev version may be a day after the last.
    order = (later, earlier) if number.pre else (earlier, later)
    return tuple(numbered[other] for other in order)


def place_commit(
    snapshot: Snapshot, framework: FrameworkSummary, ancestors: Sequence[str]
) -> Neighbours | None:
    """By the first of `ancestors` that is a release, or on the default branch as we read it."""
    known = releases(snapshot, framework.name)
    history = _history(snapshot, framework.name)
    if len(ancestors[0]) < 40:
        whole = {
            sha for sha in (*history, *(r.commit for r in known)) if sha.startswith(ancestors[0])
        }
        ancestors = list(whole) if len(whole) == 1 else []
    tagged, positions = {r.commit: r for r in known}, {sha: n for n, sha in enumerate(history)}
    for sha in ancestors:
        if sha == framework.head and sha not in tagged:
            return (None,)
        if sha in tagged:
            after = [*known, None][known.index(tagged[sha]) + 1]
            return (tagged[sha],) if sha == ancestors[0] else (tagged[sha], after)
        if sha in history:
            # A release that was cut from a branch of its own is placed by its date.
            past = [
                index
                for index, release in enumerate(known, 1)
                if positions.get(release.commit, len(history)) < positions[sha]
                or (release.commit not in positions and release.date < history[sha])
            ]
            with_branch = [*known, None]
            return (known[past[-1] - 1], with_branch[past[-1]]) if past else (with_branch[0],)
    return None


def commits_held(
    snapshot: Snapshot, framework: FrameworkSummary, ancestors: Sequence[str]
) -> list[str]:
    """The default branch up to the last of `ancestors` on it. A shallow clone lists few itself."""
    history, length = (
        list(_history(snapshot, framework.name)),
        len(ancestors[0]) if ancestors else 0,
    )
    own = set(ancestors)
    return history[
        : max((end for end, sha in enumerate(history, 1) if sha[:length] in own), default=0)
    ]


def named(release: Release | None) -> str:
    return release.tag if release else "the default branch"


def _standing_in(
    framework: FrameworkSummary,
    wanted: str,
    neighbours: Neighbours,
    remark: str = "",
    commits: Sequence[str] = (),
) -> Target:
    nearest, *others = neighbours
    label = f"{framework.title} {wanted[:9] if COMMIT.fullmatch(wanted) else wanted}"
    between = "".join(f", and {named(other)} is on its other side" for other in others)
    assumed = (
        f"We have not read {label} itself: {named(nearest)} stands in for it{between}.{remark}"
        " The path of your copy, on the command line, gives its own keys."
    )
    copy = UserCopy(f"{framework.short_name}@{wanted}", label, assumed, neighbours, commits)
    return Target(framework, nearest, copy=copy)


def _is_next(latest: Version, number: Version) -> bool:
    """Our default branch may be what leads to 1.10 or 2.0 after 1.9, but not to 1.20."""
    with suppress(StopIteration):
        pairs = zip((*latest.release, 0, 0), (*number.release, 0, 0), strict=False)
        index, step = next((n, new - old) for n, (old, new) in enumerate(pairs) if old != new)
        return step == 1 and not any(number.release[index + 1 :])
    return True


def _history(snapshot: Snapshot, repository: str) -> dict[str, dt.date]:
    """Oldest first. The starter findings have none."""
    query = select(CommitRow.sha, CommitRow.time).filter_by(repository=repository)
    rows = snapshot.connection.execute(query.order_by(CommitRow.position))
    return {row.sha: row.time.date() for row in rows}
