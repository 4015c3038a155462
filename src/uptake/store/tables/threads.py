"""Threads and comments as GitHub gave them, and the findings on those of interest."""

import datetime as dt
from typing import Any

from sqlalchemy import BigInteger, Index
from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact, Finding


class ThreadRow(Fact):
    """`listed_at` is when a list last held it. `reviews_read_for` is an `updated_at`."""

    __tablename__ = "threads"

    repository: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    is_pull: Mapped[bool]
    title: Mapped[str]
    created_at: Mapped[dt.datetime]
    updated_at: Mapped[dt.datetime]
    author: Mapped[str | None]
    by_bot: Mapped[bool]
    is_open: Mapped[bool]
    state_reason: Mapped[str | None]
    labels: Mapped[list[Any]]
    closed_at: Mapped[dt.datetime | None]
    closed_by: Mapped[str | None]
    merged_at: Mapped[dt.datetime | None]
    listed_at: Mapped[dt.datetime]
    reviews_read_for: Mapped[dt.datetime | None]
    body: Mapped[str]


class CommentRow(Fact):
    __tablename__ = "thread_comments"
    __table_args__ = (Index(None, "repository", "number"),)

    repository: Mapped[str] = mapped_column(primary_key=True)
    channel: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    number: Mapped[int]
    created_at: Mapped[dt.datetime]
    updated_at: Mapped[dt.datetime]
    author: Mapped[str | None]
    by_bot: Mapped[bool]
    association: Mapped[str]
    listed_at: Mapped[dt.datetime]
    body: Mapped[str]


class ThreadRevisionRow(Fact):
    """`revision` is new whenever the repository's threads or comments change."""

    __tablename__ = "thread_revisions"

    repository: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[str]


class ThreadFindingRow(Finding):
    """Columns follow `domain.threads.ThreadFinding`."""

    __tablename__ = "thread_findings"
    __table_args__ = (Index(None, "framework", "kind"),)

    repository: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    framework: Mapped[str]
    is_pull: Mapped[bool]
    title: Mapped[str]
    kind: Mapped[str]
    outcome: Mapped[str]
    created_at: Mapped[dt.datetime]
    updated_at: Mapped[dt.datetime]
    closed_at: Mapped[dt.datetime | None]
    decided_at: Mapped[dt.datetime | None]
    deciding_url: Mapped[str | None]
    maintainer_answered: Mapped[bool]
    methods: Mapped[list[Any]]
    mentions: Mapped[list[Any]]
    arxiv_ids: Mapped[list[Any]]
    failures: Mapped[list[Any]]


class ThreadMethodRow(Finding):
    """A thread names a method. It is `proposed` where the thread asks for it or adds it."""

    __tablename__ = "thread_methods"

    method: Mapped[str] = mapped_column(primary_key=True)
    proposed: Mapped[bool] = mapped_column(primary_key=True)
    repository: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)


class ThreadFailureRow(Finding):
    """A user's report of a failure."""

    __tablename__ = "thread_failures"

    failure: Mapped[str] = mapped_column(primary_key=True)
    repository: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
