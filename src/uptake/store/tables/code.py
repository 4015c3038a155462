"""What was read from git. Columns follow the types of `domain.code`."""

import datetime as dt
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact


class RepositoryRow(Fact):
    """`content` changes whenever any other fact about the repository does."""

    __tablename__ = "repositories"

    name: Mapped[str] = mapped_column(primary_key=True)
    extractor_version: Mapped[int]
    as_of: Mapped[dt.date]
    content: Mapped[str]


class CommitRow(Fact):
    __tablename__ = "commits"

    repository: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    sha: Mapped[str]
    time: Mapped[dt.datetime]
    author: Mapped[str]
    message: Mapped[str]
    pull_request: Mapped[int | None]
    new_sources: Mapped[int]
    changed_files: Mapped[int]


class TagRow(Fact):
    __tablename__ = "tags"

    repository: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    tag: Mapped[str]
    commit: Mapped[str]
    date: Mapped[dt.date]
    pins: Mapped[list[Any]]


class OptionSpanRow(Fact):
    """`track` is `history`, `head` or `released`."""

    __tablename__ = "option_spans"

    repository: Mapped[str] = mapped_column(primary_key=True)
    track: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    path: Mapped[str]
    first: Mapped[int]
    first_line: Mapped[int]
    line: Mapped[int]
    end: Mapped[int | None]
    cited_since: Mapped[dict[str, Any] | None]
    kind: Mapped[str]
    key: Mapped[str]
    value: Mapped[str]
    owner: Mapped[str]
    default: Mapped[str | None]
    type: Mapped[str]
    note: Mapped[str]
    # arXiv ids, separated by spaces.
    cited: Mapped[str]


class ConfigSpanRow(Fact):
    __tablename__ = "config_spans"

    repository: Mapped[str] = mapped_column(primary_key=True)
    track: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    path: Mapped[str]
    line: Mapped[int]
    syntax: Mapped[str]
    settings: Mapped[dict[str, Any]]
    cited: Mapped[list[Any]]
    first: Mapped[int]
    end: Mapped[int | None]
