"""What keeps an unattended instance on schedule, and its findings from shrinking unseen."""

import datetime as dt
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Finding, Ledger


class SyncAttemptRow(Ledger):
    """The last sync of a source for a framework, or for none. `failures` counts those in a row."""

    __tablename__ = "sync_attempts"

    source: Mapped[str] = mapped_column(primary_key=True)
    framework: Mapped[str] = mapped_column(primary_key=True)
    # When it ended or, until it has, when it began.
    at: Mapped[dt.datetime]
    ended: Mapped[bool]
    failures: Mapped[int]


class BaselineRow(Finding):
    """A framework whose stored findings come from this instance's own copy, at `head`."""

    __tablename__ = "baselines"

    framework: Mapped[str] = mapped_column(primary_key=True)
    head: Mapped[str]
    with_all_layers: Mapped[bool]


class HoldRow(Finding):
    """A framework that keeps its earlier findings, as new ones would drop the slugs `dropped`."""

    __tablename__ = "holds"

    framework: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[dt.datetime]
    methods_before: Mapped[int]
    dropped: Mapped[list[Any]]
