"""Which frameworks are forks of others."""

from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Fact, options


class ForkRow(Fact):
    """The fields of a `domain.forks.ForkHistory`."""

    __tablename__ = "forks"

    framework: ColumnElement[str] = options(primary_key=True)
    upstream: ColumnElement[str]
    marks: ColumnElement[dict[str, Any]]
