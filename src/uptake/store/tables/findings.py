"""The matcher's findings. Columns follow the types of `domain.findings`; JSON holds their parts."""

import datetime as dt
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Finding


class AnalysisRow(Finding):
    """The one row that says when the findings were made, and with which layers."""

    __tablename__ = "analysis"

    finished_at: Mapped[dt.datetime] = mapped_column(primary_key=True)
    with_catalog: Mapped[bool]
    with_corrections: Mapped[bool]
    fingerprint: Mapped[str]


class FrameworkRow(Finding):
    """A tracked framework. `as_of` dates our copy, and is null until its code has been read."""

    __tablename__ = "frameworks"

    name: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    short_name: Mapped[str]
    title: Mapped[str]
    recipe_repositories: Mapped[list[Any]]
    former_names: Mapped[list[Any]]
    company: Mapped[str | None]
    in_audit: Mapped[bool]
    as_of: Mapped[dt.date | None]
    head: Mapped[str | None]
    # Each is {"repository", "path", "reason"}: a file at the head that was not read whole.
    unread_files: Mapped[list[Any]]


class ReleaseRow(Finding):
    """A stable release. `position` rises with the version; `version` is the tag's number."""

    __tablename__ = "releases"

    framework: Mapped[str] = mapped_column(primary_key=True)
    tag: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    version: Mapped[str]
    commit: Mapped[str]
    date: Mapped[dt.date]


class MethodRow(Finding):
    __tablename__ = "methods"

    slug: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    origin: Mapped[str]
    subject: Mapped[str]
    published: Mapped[dt.date | None]
    arxiv_id: Mapped[str | None] = mapped_column(index=True)
    url: Mapped[str | None]
    expansion: Mapped[str | None]
    summary: Mapped[str | None]
    aliases: Mapped[list[Any]]
    part_of: Mapped[str | None]
    failures: Mapped[list[Any]]
    differences: Mapped[list[Any]]


class MethodKeyRow(Finding):
    """A `name_key` that leads to a method. `kind` is `name`, `alias` or `option`."""

    __tablename__ = "method_keys"

    key: Mapped[str] = mapped_column(primary_key=True)
    method: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]


class ImplementationRow(Finding):
    __tablename__ = "implementations"

    method: Mapped[str] = mapped_column(primary_key=True)
    framework: Mapped[str] = mapped_column(primary_key=True, index=True)
    status: Mapped[str]
    tier: Mapped[str]
    origin: Mapped[str]
    repository: Mapped[str]
    commit: Mapped[str]
    date: Mapped[dt.date]
    date_is_upper_bound: Mapped[bool]
    pull_request: Mapped[int | None]
    first_release: Mapped[str | None]
    by_author: Mapped[bool | None]
    settings: Mapped[list[Any]]
    evidence: Mapped[list[Any]]
    events: Mapped[list[Any]]


class ReleaseStateRow(Finding):
    __tablename__ = "release_states"

    method: Mapped[str] = mapped_column(primary_key=True)
    framework: Mapped[str] = mapped_column(primary_key=True, index=True)
    release: Mapped[str] = mapped_column(primary_key=True)
    status: Mapped[str]
    tier: Mapped[str | None]
    settings: Mapped[list[Any]]
    ignored_keys: Mapped[list[Any]]
    example: Mapped[dict[str, Any] | None]
    evidence: Mapped[dict[str, Any] | None]


class MentionRow(Finding):
    __tablename__ = "mentions"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    framework: Mapped[str] = mapped_column(primary_key=True, index=True)
    date: Mapped[dt.date]
    present: Mapped[bool]
    evidence: Mapped[dict[str, Any]]


class ReviewItemRow(Finding):
    __tablename__ = "review_items"

    framework: Mapped[str] = mapped_column(primary_key=True)
    option: Mapped[str] = mapped_column(primary_key=True)
    doubt: Mapped[str]
    date: Mapped[dt.date]
    evidence: Mapped[dict[str, Any]]
    # arXiv ids.
    candidates: Mapped[list[Any]]
    catalog_lines: Mapped[str]


class CorrectionRow(Finding):
    """A correction that this analysis applied, so that pages can mark it."""

    __tablename__ = "corrections"

    method: Mapped[str] = mapped_column(primary_key=True)
    framework: Mapped[str] = mapped_column(primary_key=True)
    reason: Mapped[str]
    link: Mapped[str]
