"""What commits change in the code of the objective, and the advisories among them."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement, false

from uptake.store.tables.base import Fact, Finding, options


class AdvisoryRow(Finding):
    """The fields of a `domain.advisories.Advisory`."""

    __tablename__ = "advisories"

    framework: ColumnElement[str] = options(primary_key=True)
    commit: ColumnElement[str] = options(primary_key=True)
    repository: ColumnElement[str]
    date: ColumnElement[dt.date]
    kind: ColumnElement[str]
    effect: ColumnElement[str]
    area: ColumnElement[str]
    basis: ColumnElement[str]
    summary: ColumnElement[str | None]
    title: ColumnElement[str]
    pull_request: ColumnElement[int | None]
    path: ColumnElement[str]
    methods: ColumnElement[list[Any]]
    first_release: ColumnElement[str | None]
    affected: ColumnElement[list[Any]]
    start_is_known: ColumnElement[bool]
    fixed_by: ColumnElement[str | None]
    trainers: ColumnElement[list[Any]]
    when: ColumnElement[list[Any]]
    unset: ColumnElement[list[Any]]
    only: ColumnElement[str | None]
    branch_lacks: ColumnElement[bool] = options(server_default=false())
    upstream_release: ColumnElement[str | None]


class AdvisoryCoverageRow(Finding):
    """A framework with no row was not looked at."""

    __tablename__ = "advisory_coverage"

    framework: ColumnElement[str] = options(primary_key=True)
    examined_through: ColumnElement[dt.date]
    read_since: ColumnElement[dt.date | None]
    read_through: ColumnElement[dt.date | None]


class ReleasedFixRow(Finding):
    """An earlier release's rows are kept, so that its databases open whole. Nothing reads them."""

    __tablename__ = "fixes"

    method: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str] = options(primary_key=True, index=True)
    commit: ColumnElement[str] = options(primary_key=True)
    repository: ColumnElement[str]
    date: ColumnElement[dt.date]
    title: ColumnElement[str]
    pull_request: ColumnElement[int | None]
    path: ColumnElement[str]
    first_release: ColumnElement[str | None]
    missing_from: ColumnElement[list[Any]]


class PatchStateRow(Fact):
    """How far a repository's patches have been read. `content` changes whenever they do."""

    __tablename__ = "patch_states"

    repository: ColumnElement[str] = options(primary_key=True)
    reader_version: ColumnElement[int]
    head: ColumnElement[str]
    content: ColumnElement[str]
    shipments: ColumnElement[list[Any]]


class PatchRow(Fact):
    """`position` is the commit's. Each of `edits` has the fields of a `domain.patches.Edit`."""

    __tablename__ = "patches"

    repository: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int] = options(primary_key=True)
    edits: ColumnElement[list[Any]]
