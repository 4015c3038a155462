"""Slugs and an operator's decisions."""

import datetime as dt

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Ledger, options


class SlugRow(Ledger):
    """A slug once given. `source` is what it stands for: an arXiv id or a URL."""

    __tablename__ = "slugs"

    slug: ColumnElement[str] = options(primary_key=True)
    source: ColumnElement[str]
    redirects_to: ColumnElement[str | None]


class FrameworkChoiceRow(Ledger):
    """An operator added a framework, or stopped tracking a shipped one."""

    __tablename__ = "framework_choices"

    name: ColumnElement[str] = options(primary_key=True)
    tracked: ColumnElement[bool]
    decided_at: ColumnElement[dt.datetime]
    address: ColumnElement[str | None]
    upstream: ColumnElement[str | None]
