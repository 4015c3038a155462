"""How far each source has been read."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Fact, options


class SourceStateRow(Fact):
    """`source` is a word of `uptake sync`; `scope` is a repository, or empty."""

    __tablename__ = "source_states"

    source: ColumnElement[str] = options(primary_key=True)
    scope: ColumnElement[str] = options(primary_key=True)
    succeeded_at: ColumnElement[dt.datetime | None]
    failed_at: ColumnElement[dt.datetime | None]
    error: ColumnElement[str | None]
    cursor: ColumnElement[dict[str, Any] | None]
