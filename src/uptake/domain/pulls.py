"""Pull-request heads as git shows them, and the methods that they add."""

import datetime as dt
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import NamedTuple

from uptake.domain.code import Option
from uptake.domain.vocabulary import Mergeability, PullState


class HeadStatus(StrEnum):
    """Whether a head's changes were read, and if not, why."""

    READ = "read"
    MERGED = "merged"  # the default branch has its number or its commits
    TOO_LARGE = "too_large"
    UNREADABLE = "unreadable"  # it shares no history with the default branch, or lacks a source


class AddedOption(NamedTuple):
    path: str
    line: int
    option: Option


@dataclass(frozen=True, slots=True)
class PullHead:
    """What `refs/pull/N/head` changes against `base`. None of it depends on papers or the catalog.

    `base` is the newest commit that it shares with the default branch. `subjects` are those of
    its own commits, oldest first, and `cited` the arXiv ids in their messages. The lines added
    and deleted are None where they were not counted.
    """

    number: int
    head: str
    status: HeadStatus
    base: str | None = None
    started: dt.date | None = None
    updated: dt.date | None = None
    author: str = ""
    commits: int = 0
    files: int = 0
    additions: int | None = None
    deletions: int | None = None
    subjects: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    options: tuple[AddedOption, ...] = ()


@dataclass(frozen=True, slots=True)
class TrialMerge:
    """`head` merged into `against`, the default branch as of `as_of`.

    `conflicts` has the paths in conflict, and `problem` says why the result is not known.
    """

    head: str
    against: str
    as_of: dt.date
    result: Mergeability
    conflicts: tuple[str, ...] = ()
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class PullFinding:
    """A head adds a method that its framework lacked when the head was started."""

    method: str
    framework: str
    repository: str
    number: int
    state: PullState
    title: str
    option: str
    path: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class JudgedPull(PullFinding):
    """A finding with what pages show of its head and, once it is tried, of its trial merge."""

    head: str
    author: str
    started: dt.date | None
    updated: dt.date | None
    commits: int
    files: int
    additions: int | None
    deletions: int | None
    mergeability: Mergeability = Mergeability.UNKNOWN
    conflicts: int | None = None
    conflicting_paths: tuple[str, ...] = ()
    tried_against: str | None = None
    tried_as_of: dt.date | None = None
    merge_problem: str | None = None

    @classmethod
    def of(cls, finding: PullFinding, head: PullHead) -> "JudgedPull":
        own = (getattr(finding, field.name) for field in fields(PullFinding))
        shown = (
            "head",
            "author",
            "started",
            "updated",
            "commits",
            "files",
            "additions",
            "deletions",
        )
        return cls(*own, *(getattr(head, name) for name in shown))


@dataclass(frozen=True, slots=True)
class PullCoverage:
    """How far a repository's heads were read: `heads` in all, and how many of each `HeadStatus`."""

    repository: str
    framework: str
    as_of: dt.date
    heads: int
    read: int = 0
    merged: int = 0
    too_large: int = 0
    unreadable: int = 0
