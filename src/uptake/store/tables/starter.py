"""Which findings are the starter's. All three tables are empty once none is."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement, select

from uptake.store.tables.base import Finding, options
from uptake.store.tables.papers import PaperFindingRow

# A starter paper has a row in `papers`, so that pages and search find it, and this in place of a
# reader's version. Saving the real paper resets the version, and so replaces it.
STARTER_READER = -1
_finding = PaperFindingRow.__table__.alias("starter").c
STARTER_PAPER_IDS = select(_finding.arxiv_id).where(_finding.reader_version == STARTER_READER)


class StarterPartRow(Finding):
    """`source` is a word of `uptake sync`; `scope` is a framework, or empty for papers."""

    __tablename__ = "starter_parts"

    source: ColumnElement[str] = options(primary_key=True)
    scope: ColumnElement[str] = options(primary_key=True)
    as_of: ColumnElement[dt.date]


class StarterBlindSpotRow(Finding):
    """A method that was not looked for when the starter findings were made."""

    __tablename__ = "starter_blind_spots"

    method: ColumnElement[str] = options(primary_key=True)


class OwnImplementationRow(Finding):
    """What the matcher finds without the starter, for exports.

    `record` is a `domain.findings.Implementation`, with its method's `name` and `arxiv_id`.
    """

    __tablename__ = "own_implementations"

    method: ColumnElement[str] = options(primary_key=True)
    framework: ColumnElement[str] = options(primary_key=True)
    record: ColumnElement[dict[str, Any]]
