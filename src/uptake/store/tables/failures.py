"""The failure catalog, and the papers and methods that speak of each failure."""

from typing import Any

from sqlalchemy import ColumnElement

from uptake.store.tables.base import Finding, options


class FailureRow(Finding):
    __tablename__ = "failures"

    slug: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int]
    title: ColumnElement[str]
    summary: ColumnElement[str]
    symptoms: ColumnElement[list[Any]]


class PaperFailureRow(Finding):
    """A paper in the pool, or a method's source, names a failure in its title or abstract."""

    __tablename__ = "paper_failures"

    failure: ColumnElement[str] = options(primary_key=True)
    arxiv_id: ColumnElement[str] = options(primary_key=True, index=True)


class PaperFailureReadingRow(Finding):
    """A digest of the text and the terms that a paper's failures were last read from."""

    __tablename__ = "paper_failure_readings"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    digest: ColumnElement[str]


class MethodFailureRow(Finding):
    """A method claims to address a failure. `basis` is a `ClaimBasis`."""

    __tablename__ = "method_failures"

    failure: ColumnElement[str] = options(primary_key=True)
    method: ColumnElement[str] = options(primary_key=True, index=True)
    basis: ColumnElement[str]
