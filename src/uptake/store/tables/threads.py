"""Threads and comments as GitHub gave them, and the findings on those of interest."""

import datetime as dt
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Index, false

from uptake.store.tables.base import Fact, Finding, options


class ThreadRow(Fact):
    """`listed_at` is when a list last held it. `reviews_read_for` is an `updated_at`."""

    __tablename__ = "threads"

    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    is_pull: ColumnElement[bool]
    title: ColumnElement[str]
    created_at: ColumnElement[dt.datetime]
    updated_at: ColumnElement[dt.datetime]
    author: ColumnElement[str | None]
    by_bot: ColumnElement[bool]
    is_open: ColumnElement[bool]
    state_reason: ColumnElement[str | None]
    labels: ColumnElement[list[Any]]
    closed_at: ColumnElement[dt.datetime | None]
    closed_by: ColumnElement[str | None]
    merged_at: ColumnElement[dt.datetime | None]
    listed_at: ColumnElement[dt.datetime]
    reviews_read_for: ColumnElement[dt.datetime | None]
    body: ColumnElement[str]


class CommentRow(Fact):
    __tablename__ = "thread_comments"
    __indexes__ = (Index(None, "repository", "number"),)

    repository: ColumnElement[str] = options(primary_key=True)
    channel: ColumnElement[str] = options(primary_key=True)
    id: ColumnElement[int] = options(BigInteger, primary_key=True)
    number: ColumnElement[int]
    created_at: ColumnElement[dt.datetime]
    updated_at: ColumnElement[dt.datetime]
    author: ColumnElement[str | None]
    by_bot: ColumnElement[bool]
    association: ColumnElement[str]
    listed_at: ColumnElement[dt.datetime]
    body: ColumnElement[str]


class ThreadRevisionRow(Fact):
    """`revision` is new whenever the repository's threads or comments change."""

    __tablename__ = "thread_revisions"

    repository: ColumnElement[str] = options(primary_key=True)
    revision: ColumnElement[str]


class ThreadChangeRow(Fact):
    """A thread that awaits an analysis, since the write `revision`. Number 0 stands for all."""

    __tablename__ = "thread_changes"

    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    is_post: ColumnElement[bool] = options(primary_key=True)
    revision: ColumnElement[str]


class ThreadBasisRow(Finding):
    """A digest of what a repository's threads were judged by."""

    __tablename__ = "thread_bases"

    repository: ColumnElement[str] = options(primary_key=True)
    basis: ColumnElement[str]


class ThreadFindingRow(Finding):
    """Columns follow `domain.threads.ThreadFinding`."""

    __tablename__ = "thread_findings"
    __indexes__ = (Index(None, "framework", "kind"),)

    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    framework: ColumnElement[str]
    is_pull: ColumnElement[bool]
    title: ColumnElement[str]
    kind: ColumnElement[str]
    outcome: ColumnElement[str]
    created_at: ColumnElement[dt.datetime]
    updated_at: ColumnElement[dt.datetime]
    closed_at: ColumnElement[dt.datetime | None]
    decided_at: ColumnElement[dt.datetime | None]
    deciding_url: ColumnElement[str | None]
    maintainer_answered: ColumnElement[bool]
    methods: ColumnElement[list[Any]]
    mentions: ColumnElement[list[Any]]
    arxiv_ids: ColumnElement[list[Any]]
    failures: ColumnElement[list[Any]]
    bugs_in: ColumnElement[list[Any]] = options(server_default="[]")
    post_kind: ColumnElement[str] = options(server_default="other")
    merged_in_git: ColumnElement[bool] = options(server_default=false())
    all_comments_read: ColumnElement[bool] = options(server_default=false())


class ThreadMethodRow(Finding):
    """A thread names a method. It is `proposed` where the thread asks for it or adds it."""

    __tablename__ = "thread_methods"

    method: ColumnElement[str] = options(primary_key=True)
    proposed: ColumnElement[bool] = options(primary_key=True)
    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)


class ThreadFailureRow(Finding):
    """A user's report of a failure."""

    __tablename__ = "thread_failures"

    failure: ColumnElement[str] = options(primary_key=True)
    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)


class ThreadBugRow(Finding):
    """A thread says that a method's code is wrong."""

    __tablename__ = "thread_bugs"

    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    method: ColumnElement[str] = options(primary_key=True)


class FixLinkRow(Finding):
    """Columns follow `domain.threads.FixLink`."""

    __tablename__ = "thread_fix_links"

    repository: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    report: ColumnElement[int] = options(primary_key=True)
    pull: ColumnElement[int] = options(primary_key=True)
