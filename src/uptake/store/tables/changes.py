"""The ledger of change events. Columns follow `domain.changes`. No row is ever deleted."""

import datetime as dt

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Ledger, options


class ChangeRow(Ledger):
    __tablename__ = "changes"

    id: ColumnElement[str] = options(primary_key=True)
    updated_at: ColumnElement[dt.datetime]
    standing: ColumnElement[str]
    kind: ColumnElement[str]
    method: ColumnElement[str]
    framework: ColumnElement[str]
    repository: ColumnElement[str]
    date: ColumnElement[dt.date]
    url: ColumnElement[str]
    date_is_upper_bound: ColumnElement[bool]
    commit: ColumnElement[str | None]
    number: ColumnElement[int | None]
    release: ColumnElement[str | None]
    outcome: ColumnElement[str | None]
