"""Commits that may be fixes, and those that fixed a method after it landed."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Fact, Finding, options


class FixRow(Finding):
    """`missing_from` lists the releases that have the method and the bug, but not this fix."""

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
    """`position` is the commit's. Each of `edits` lists the fields of a `domain.fixes.Edit`."""

    __tablename__ = "patches"

    repository: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int] = options(primary_key=True)
    edits: ColumnElement[list[Any]]
