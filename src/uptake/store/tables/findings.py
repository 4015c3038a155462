"""The matcher's findings. Columns follow the types of `domain.findings`; JSON holds their parts."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement, false, true

from uptake.store.tables.base import Finding, options


class AnalysisRow(Finding):
    """The one row that says when the findings were made, and with which layers."""

    __tablename__ = "analysis"

    finished_at: ColumnElement[dt.datetime] = options(primary_key=True)
    with_catalog: ColumnElement[bool]
    with_corrections: ColumnElement[bool]
    fingerprint: ColumnElement[str]
    # Readers keep what they have read for as long as this row stays the same.
    amendments: ColumnElement[int | None]
    edition: ColumnElement[str | None]


class FrameworkRow(Finding):
    """A tracked framework. `as_of` dates our copy, and is null until its code has been read."""

    __tablename__ = "frameworks"

    name: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int]
    short_name: ColumnElement[str]
    title: ColumnElement[str]
    recipe_repositories: ColumnElement[list[Any]]
    former_names: ColumnElement[list[Any]]
    company: ColumnElement[str | None]
    in_audit: ColumnElement[bool]
    as_of: ColumnElement[dt.date | None]
    head: ColumnElement[str | None]
    # Each is a `SkippedFile`.
    unread_files: ColumnElement[list[Any]]
    has_python: ColumnElement[bool] = options(server_default=true())
    address: ColumnElement[str | None]
    upstream: ColumnElement[str | None]
    renamed_to: ColumnElement[str | None]


class ReleaseRow(Finding):
    """A stable release. `position` rises with the version; `version` is the tag's number."""

    __tablename__ = "releases"

    framework: ColumnElement[str] = options(primary_key=True)
    tag: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int]
    version: ColumnElement[str]
    commit: ColumnElement[str]
    date: ColumnElement[dt.date]


class MethodRow(Finding):
    __tablename__ = "methods"

    slug: ColumnElement[str] = options(primary_key=True)
    name: ColumnElement[str]
    origin: ColumnElement[str]
    subject: ColumnElement[str]
    published: ColumnElement[dt.date | None]
    arxiv_id: ColumnElement[str | None] = options(index=True)
    url: ColumnElement[str | None]
    expansion: ColumnElement[str | None]
    summary: ColumnElement[str | None]
    aliases: ColumnElement[list[Any]]
    part_of: ColumnElement[str | None]
    failures: ColumnElement[list[Any]]
    differences: ColumnElement[list[Any]]
    often_unnamed: ColumnElement[bool] = options(server_default=false())


class MethodKeyRow(Finding):
    """A `name_key` that leads to a method. `kind` is `name`, `alias` or `option`."""

    __tablename__ = "method_keys"

    key: ColumnElement[str] = options(primary_key=True)
    method: ColumnElement[str] = options(primary_key=True)
    kind: ColumnElement[str]


class ImplementationRow(Finding):
    __tablename__ = "implementations"

    method: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str] = options(primary_key=True, index=True)
    status: ColumnElement[str]
    tier: ColumnElement[str]
    origin: ColumnElement[str]
    repository: ColumnElement[str]
    commit: ColumnElement[str]
    date: ColumnElement[dt.date]
    date_is_upper_bound: ColumnElement[bool]
    pull_request: ColumnElement[int | None]
    first_release: ColumnElement[str | None]
    by_author: ColumnElement[bool | None]
    settings: ColumnElement[list[Any]]
    evidence: ColumnElement[list[Any]]
    events: ColumnElement[list[Any]]
    is_named: ColumnElement[bool] = options(server_default=true())
    is_whole: ColumnElement[bool] = options(server_default=true())
    is_combination: ColumnElement[bool] = options(server_default=false())


class ReleaseStateRow(Finding):
    __tablename__ = "release_states"

    method: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str] = options(primary_key=True, index=True)
    release: ColumnElement[str] = options(primary_key=True)
    status: ColumnElement[str]
    tier: ColumnElement[str | None]
    settings: ColumnElement[list[Any]]
    ignored_keys: ColumnElement[list[Any]]
    example: ColumnElement[dict[str, Any] | None]
    evidence: ColumnElement[dict[str, Any] | None]


class MentionRow(Finding):
    __tablename__ = "mentions"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str] = options(primary_key=True, index=True)
    date: ColumnElement[dt.date]
    present: ColumnElement[bool]
    evidence: ColumnElement[dict[str, Any]]


class ReviewItemRow(Finding):
    __tablename__ = "review_items"

    framework: ColumnElement[str] = options(primary_key=True)
    option: ColumnElement[str] = options(primary_key=True)
    doubt: ColumnElement[str]
    date: ColumnElement[dt.date]
    evidence: ColumnElement[dict[str, Any]]
    # arXiv ids.
    candidates: ColumnElement[list[Any]]
    catalog_lines: ColumnElement[str]


class CorrectionRow(Finding):
    """A correction that this analysis applied, so that pages can mark it."""

    __tablename__ = "corrections"

    method: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str] = options(primary_key=True)
    reason: ColumnElement[str]
    link: ColumnElement[str]
