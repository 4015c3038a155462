"""Pull-request heads as read from git, and the findings on those that add a method."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement, Index

from uptake.store.tables.base import Fact, Finding, options


class PullRepositoryRow(Fact):
    """`content` changes whenever a fact about the repository's heads does."""

    __tablename__ = "pull_repositories"

    name: ColumnElement[str] = options(primary_key=True)
    reader_version: ColumnElement[str]
    as_of: ColumnElement[dt.date | None]
    content: ColumnElement[str]


class PullHeadRow(Fact):
    """Columns follow `domain.pulls.PullHead`. `papers` has every arXiv id that the head cites."""

    __tablename__ = "pull_heads"

    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    head: ColumnElement[str]
    status: ColumnElement[str]
    base: ColumnElement[str | None]
    started: ColumnElement[dt.date | None]
    updated: ColumnElement[dt.date | None]
    author: ColumnElement[str]
    commits: ColumnElement[int]
    files: ColumnElement[int]
    additions: ColumnElement[int | None]
    deletions: ColumnElement[int | None]
    papers: ColumnElement[str]
    has_options: ColumnElement[bool]
    subjects: ColumnElement[list[Any]]
    cited: ColumnElement[list[Any]]
    options: ColumnElement[list[Any]]


class TrialMergeRow(Fact):
    """Columns follow `domain.pulls.TrialMerge`."""

    __tablename__ = "trial_merges"

    repository: ColumnElement[str] = options(primary_key=True)
    head: ColumnElement[str] = options(primary_key=True)
    against: ColumnElement[str]
    as_of: ColumnElement[dt.date]
    result: ColumnElement[str]
    conflicts: ColumnElement[list[Any]]
    problem: ColumnElement[str | None]


class PullFindingRow(Finding):
    """A pull request adds a method that the framework lacked when its first commit was written.

    One that the default branch merged under its own number is an implementation, and is not here.
    """

    __tablename__ = "pull_findings"
    __indexes__ = (Index(None, "framework", "state"),)

    method: ColumnElement[str] = options(primary_key=True)
    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    framework: ColumnElement[str]
    # A `PullState`. `unmerged` may be open or closed: `thread_findings` knows which.
    state: ColumnElement[str]
    # A commit subject, since git does not have the pull request's title. It may be empty.
    title: ColumnElement[str]
    # The way in as the code declares it, where it is at `head`, and why it is this method.
    option: ColumnElement[str]
    path: ColumnElement[str]
    line: ColumnElement[int]
    reason: ColumnElement[str]
    head: ColumnElement[str]
    author: ColumnElement[str]
    # When its first commit was written, and its last committed.
    started: ColumnElement[dt.date]
    updated: ColumnElement[dt.date]
    commits: ColumnElement[int]
    files: ColumnElement[int]
    # Null where a file's content is missing.
    additions: ColumnElement[int | None]
    deletions: ColumnElement[int | None]
    # A `Mergeability`, tried for unmerged heads only. The rest is null until it has been tried.
    mergeability: ColumnElement[str]
    # The number of files in conflict, and their paths. The number is null unless it is known.
    conflicts: ColumnElement[int | None]
    conflicting_paths: ColumnElement[list[Any]]
    # The default branch's commit that it was tried against, and the date of that copy.
    tried_against: ColumnElement[str | None]
    tried_as_of: ColumnElement[dt.date | None]
    # Why a trial gave no answer.
    merge_problem: ColumnElement[str | None]


class PullCoverageRow(Finding):
    """How far a repository's heads were read. With no row, or no heads, we have not looked."""

    __tablename__ = "pull_coverage"

    repository: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str]
    as_of: ColumnElement[dt.date]
    # `heads` is the sum of the four counts after it, one for each `HeadStatus`.
    heads: ColumnElement[int]
    read: ColumnElement[int]
    merged: ColumnElement[int]
    too_large: ColumnElement[int]
    unreadable: ColumnElement[int]
