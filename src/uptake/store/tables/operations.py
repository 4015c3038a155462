"""What keeps an unattended instance on schedule, and its findings from shrinking unseen."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Finding, Ledger, options


class SyncAttemptRow(Ledger):
    """The last sync of a source for a framework, or for none. `failures` counts those in a row."""

    __tablename__ = "sync_attempts"

    source: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str] = options(primary_key=True)
    # When it ended or, until it has, when it began.
    at: ColumnElement[dt.datetime]
    ended: ColumnElement[bool]
    failures: ColumnElement[int]


class BaselineRow(Finding):
    """A framework whose stored findings come from this instance's own copy, at `head`."""

    __tablename__ = "baselines"

    framework: ColumnElement[str] = options(primary_key=True)
    head: ColumnElement[str]
    with_all_layers: ColumnElement[bool]


class HoldRow(Finding):
    """A framework that keeps its earlier findings. `dropped` has slugs, and releases as `@TAG`."""

    __tablename__ = "holds"

    framework: ColumnElement[str] = options(primary_key=True)
    since: ColumnElement[dt.datetime]
    methods_before: ColumnElement[int]
    dropped: ColumnElement[list[Any]]
