"""What a fork's history shares with its upstream's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from uptake.domain.digests import digest_of

_MARK_LENGTH = 12


@dataclass(frozen=True)
class ForkHistory:
    """`marks` has, for each tree that is the fork's own, the marks of all commits in it."""

    upstream: str
    marks: Mapping[str, Sequence[str]]


def commit_mark(sha: str) -> str:
    return sha[:_MARK_LENGTH]


def picked_mark(sha: str) -> str:
    """Unlike the commit itself, a cherry-pick of it brings none of its ancestors."""
    return title_mark(sha)


def title_mark(title: str) -> str:
    """A commit that was cherry-picked or rebased keeps its title."""
    return digest_of(title.strip())[:_MARK_LENGTH]
