"""Pull-request heads as read from git, and the findings on those that add a method."""

import datetime as dt
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact, Finding


class PullRepositoryRow(Fact):
    """`content` changes whenever a fact about the repository's heads does."""

    __tablename__ = "pull_repositories"

    name: Mapped[str] = mapped_column(primary_key=True)
    reader_version: Mapped[str]
    as_of: Mapped[dt.date | None]
    content: Mapped[str]


class PullHeadRow(Fact):
    """Columns follow `domain.pulls.PullHead`. `papers` has every arXiv id that the head cites."""

    __tablename__ = "pull_heads"

    repository: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    head: Mapped[str]
    status: Mapped[str]
    base: Mapped[str | None]
    started: Mapped[dt.date | None]
    updated: Mapped[dt.date | None]
    author: Mapped[str]
    commits: Mapped[int]
    files: Mapped[int]
    additions: Mapped[int | None]
    deletions: Mapped[int | None]
    papers: Mapped[str]
    has_options: Mapped[bool]
    subjects: Mapped[list[Any]]
    cited: Mapped[list[Any]]
    options: Mapped[list[Any]]


class TrialMergeRow(Fact):
    """Columns follow `domain.pulls.TrialMerge`."""

    __tablename__ = "trial_merges"

    repository: Mapped[str] = mapped_column(primary_key=True)
    head: Mapped[str] = mapped_column(primary_key=True)
    against: Mapped[str]
    as_of: Mapped[dt.date]
    result: Mapped[str]
    conflicts: Mapped[list[Any]]
    problem: Mapped[str | None]


class PullFindingRow(Finding):
    """A pull request adds a method that the framework lacked when its first commit was written.

    One that the default branch merged under its own number is an implementation, and is not here.
    """

    __tablename__ = "pull_findings"
    __table_args__ = (Index(None, "framework", "state"),)

    method: Mapped[str] = mapped_column(primary_key=True)
    repository: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    framework: Mapped[str]
    # A `PullState`. `unmerged` may be open or closed: `thread_findings` knows which.
    state: Mapped[str]
    # A commit subject, since git does not have the pull request's title. It may be empty.
    title: Mapped[str]
    # The way in as the code declares it, where it is at `head`, and why it is this method.
    option: Mapped[str]
    path: Mapped[str]
    line: Mapped[int]
    reason: Mapped[str]
    head: Mapped[str]
    author: Mapped[str]
    # When its first commit was written, and its last committed.
    started: Mapped[dt.date]
    updated: Mapped[dt.date]
    commits: Mapped[int]
    files: Mapped[int]
    # Null where a file's content is missing.
    additions: Mapped[int | None]
    deletions: Mapped[int | None]
    # A `Mergeability`, tried for unmerged heads only. The rest is null until it has been tried.
    mergeability: Mapped[str]
    # The number of files in conflict, and their paths. The number is null unless it is known.
    conflicts: Mapped[int | None]
    conflicting_paths: Mapped[list[Any]]
    # The default branch's commit that it was tried against, and the date of that copy.
    tried_against: Mapped[str | None]
    tried_as_of: Mapped[dt.date | None]
    # Why a trial gave no answer.
    merge_problem: Mapped[str | None]


class PullCoverageRow(Finding):
    """How far a repository's heads were read. With no row, or no heads, we have not looked."""

    __tablename__ = "pull_coverage"

    repository: Mapped[str] = mapped_column(primary_key=True)
    framework: Mapped[str]
    as_of: Mapped[dt.date]
    # `heads` is the sum of the four counts after it, one for each `HeadStatus`.
    heads: Mapped[int]
    read: Mapped[int]
    merged: Mapped[int]
    too_large: Mapped[int]
    unreadable: Mapped[int]
