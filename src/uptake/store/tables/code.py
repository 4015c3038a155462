"""What was read from git. Columns follow the types of `domain.code`."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Fact, options


class RepositoryRow(Fact):
    """`content` changes whenever any other fact about the repository does."""

    __tablename__ = "repositories"

    name: ColumnElement[str] = options(primary_key=True)
    extractor_version: ColumnElement[int]
    as_of: ColumnElement[dt.date]
    content: ColumnElement[str]


class CommitRow(Fact):
    __tablename__ = "commits"

    repository: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int] = options(primary_key=True)
    sha: ColumnElement[str]
    time: ColumnElement[dt.datetime]
    author: ColumnElement[str]
    message: ColumnElement[str]
    pull_request: ColumnElement[int | None]
    new_sources: ColumnElement[int]
    changed_files: ColumnElement[int]


class TagRow(Fact):
    __tablename__ = "tags"

    repository: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int] = options(primary_key=True)
    tag: ColumnElement[str]
    commit: ColumnElement[str]
    date: ColumnElement[dt.date]
    pins: ColumnElement[list[Any]]


class OptionSpanRow(Fact):
    """`track` is `history`, `head` or `released`."""

    __tablename__ = "option_spans"

    repository: ColumnElement[str] = options(primary_key=True)
    track: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    path: ColumnElement[str]
    first: ColumnElement[int]
    first_line: ColumnElement[int]
    line: ColumnElement[int]
    end: ColumnElement[int | None]
    cited_since: ColumnElement[dict[str, Any] | None]
    kind: ColumnElement[str]
    key: ColumnElement[str]
    value: ColumnElement[str]
    owner: ColumnElement[str]
    default: ColumnElement[str | None]
    type: ColumnElement[str]
    note: ColumnElement[str]
    # arXiv ids, separated by spaces.
    cited: ColumnElement[str]


class ConfigSpanRow(Fact):
    __tablename__ = "config_spans"

    repository: ColumnElement[str] = options(primary_key=True)
    track: ColumnElement[str] = options(primary_key=True)
    number: ColumnElement[int] = options(primary_key=True)
    path: ColumnElement[str]
    line: ColumnElement[int]
    syntax: ColumnElement[str]
    settings: ColumnElement[dict[str, Any]]
    cited: ColumnElement[list[Any]]
    first: ColumnElement[int]
    end: ColumnElement[int | None]
