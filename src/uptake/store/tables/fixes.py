"""Commits that may be fixes, and those that fixed a method after it landed."""

import datetime as dt
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact, Finding


class FixRow(Finding):
    """`missing_from` lists the releases that have the method and the bug, but not this fix."""

    __tablename__ = "fixes"

    method: Mapped[str] = mapped_column(primary_key=True)
    framework: Mapped[str] = mapped_column(primary_key=True, index=True)
    commit: Mapped[str] = mapped_column(primary_key=True)
    repository: Mapped[str]
    date: Mapped[dt.date]
    title: Mapped[str]
    pull_request: Mapped[int | None]
    path: Mapped[str]
    first_release: Mapped[str | None]
    missing_from: Mapped[list[Any]]


class PatchStateRow(Fact):
    """How far a repository's patches have been read. `content` changes whenever they do."""

    __tablename__ = "patch_states"

    repository: Mapped[str] = mapped_column(primary_key=True)
    reader_version: Mapped[int]
    head: Mapped[str]
    content: Mapped[str]
    shipments: Mapped[list[Any]]


class PatchRow(Fact):
    """`position` is the commit's. Each of `edits` lists the fields of a `domain.fixes.Edit`."""

    __tablename__ = "patches"

    repository: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    edits: Mapped[list[Any]]
