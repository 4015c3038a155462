"""Full texts and reviewed files, and the findings that the audit reads in place of papers."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement, Double

from uptake.store.tables.base import Fact, Finding, options


class FullTextRow(Fact):
    """Kept for reading again, and never served. `content` is null where arXiv has no HTML."""

    __tablename__ = "full_texts"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    fetched_at: ColumnElement[dt.datetime]
    is_whole: ColumnElement[bool | None]
    # A `TextReading`, made again when the reader's version changes.
    reader_version: ColumnElement[int | None]
    reading: ColumnElement[dict[str, Any] | None]
    content: ColumnElement[dict[str, Any] | None]


class ImportedTraitsRow(Fact):
    __tablename__ = "imported_traits"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    largest_policy_b: ColumnElement[float | None] = options(Double)
    change_type: ColumnElement[str | None]
    code_released: ColumnElement[bool | None]
    affiliations: ColumnElement[str | None]
    credit: ColumnElement[str]


class ImportedReportRow(Fact):
    __tablename__ = "imported_reports"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    name: ColumnElement[str]
    statements: ColumnElement[list[Any]]
    credit: ColumnElement[str]


class AuditPaperRow(Finding):
    """All that the cohorts need of a pool paper, so that they need no stored paper."""

    __tablename__ = "audit_papers"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    submitted: ColumnElement[dt.date]
    is_general: ColumnElement[bool]
    component: ColumnElement[str | None]
    label_is_imported: ColumnElement[bool]


class AuditCoverageRow(Finding):
    """When a source was last read to its end; null while its first reading is under way.

    `source` is `papers`, or `threads` with a framework as its `scope`.
    """

    __tablename__ = "audit_coverage"

    source: ColumnElement[str] = options(primary_key=True)
    scope: ColumnElement[str] = options(primary_key=True)
    as_of: ColumnElement[dt.date | None]


class PaperTraitsRow(Finding):
    """Columns follow `domain.audit.Traits`. A paper of which nothing is known has no row."""

    __tablename__ = "paper_traits"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    largest_policy_b: ColumnElement[float | None] = options(Double)
    size_basis: ColumnElement[str | None]
    size_anchor: ColumnElement[str | None]
    change_type: ColumnElement[str | None]
    code_released: ColumnElement[bool | None]
    code_basis: ColumnElement[str | None]
    companies: ColumnElement[list[Any] | None]
    sampled: ColumnElement[bool]
    credit: ColumnElement[str | None]


class ModelReportRow(Finding):
    """Columns follow `domain.audit.ModelReport`."""

    __tablename__ = "model_reports"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    name: ColumnElement[str]
    basis: ColumnElement[str]
    statements: ColumnElement[list[Any]]
    credit: ColumnElement[str | None]
