"""Which tags are stable releases, and in which order."""

import re
from collections.abc import Iterable

from packaging.version import Version

from uptake.domain.code import ReleaseTag

_STABLE = re.compile(
    r"(?:(.*?)[-_/@])??[vV]?(\d{1,9}(?:\.\d{1,9}){1,3}(?:\.?post\d{1,9})?"
    r"(?:\+[A-Za-z\d]+(?:[._-][A-Za-z\d]+)*)?)",
    re.ASCII,
)


def stable_version(tag: str) -> str | None:
    """`0.2.0` for `v0.2.0` or `trainer-v0.2.0`; None for a dev tag or a release candidate.

    A fork's `v0.2.0+acme1` is `0.2.0+acme1`, which follows `0.2.0`.
    """
    found = _STABLE.fullmatch(tag)
    return found[2] if found else None


def in_version_order(releases: Iterable[ReleaseTag]) -> list[ReleaseTag]:
    """By version within a tag prefix. A new prefix starts its numbers again, so it is later."""
    parsed = [(release, found) for release in releases if (found := _STABLE.fullmatch(release.tag))]
    began = {found[1]: release.date for release, found in sorted(parsed, key=_date, reverse=True)}
    parsed.sort(key=lambda pair: (began[pair[1][1]], Version(pair[1][2]), pair[0].tag))
    return [release for release, _ in parsed]


def _date(pair: tuple[ReleaseTag, object]) -> int:
    return pair[0].date.toordinal()
