"""Full texts and reviewed files, and the findings that the audit reads in place of papers."""

import datetime as dt
from typing import Any

from sqlalchemy import Double
from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact, Finding


class FullTextRow(Fact):
    """Kept for reading again, and never served. `content` is null where arXiv has no HTML."""

    __tablename__ = "full_texts"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    fetched_at: Mapped[dt.datetime]
    is_whole: Mapped[bool | None]
    # A `TextReading`, made again when the reader's version changes.
    reader_version: Mapped[int | None]
    reading: Mapped[dict[str, Any] | None]
    content: Mapped[dict[str, Any] | None]


class ImportedTraitsRow(Fact):
    __tablename__ = "imported_traits"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    largest_policy_b: Mapped[float | None] = mapped_column(Double)
    change_type: Mapped[str | None]
    code_released: Mapped[bool | None]
    affiliations: Mapped[str | None]
    credit: Mapped[str]


class ImportedReportRow(Fact):
    __tablename__ = "imported_reports"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    statements: Mapped[list[Any]]
    credit: Mapped[str]


class AuditPaperRow(Finding):
    """All that the cohorts need of a pool paper, so that they need no stored paper."""

    __tablename__ = "audit_papers"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    submitted: Mapped[dt.date]
    is_general: Mapped[bool]
    component: Mapped[str | None]
    label_is_imported: Mapped[bool]


class AuditCoverageRow(Finding):
    """When a source was last read to its end; null while its first reading is under way.

    `source` is `papers`, or `threads` with a framework as its `scope`.
    """

    __tablename__ = "audit_coverage"

    source: Mapped[str] = mapped_column(primary_key=True)
    scope: Mapped[str] = mapped_column(primary_key=True)
    as_of: Mapped[dt.date | None]


class PaperTraitsRow(Finding):
    """Columns follow `domain.audit.Traits`. A paper of which nothing is known has no row."""

    __tablename__ = "paper_traits"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    largest_policy_b: Mapped[float | None] = mapped_column(Double)
    size_basis: Mapped[str | None]
    size_anchor: Mapped[str | None]
    change_type: Mapped[str | None]
    code_released: Mapped[bool | None]
    code_basis: Mapped[str | None]
    companies: Mapped[list[Any] | None]
    sampled: Mapped[bool]
    credit: Mapped[str | None]


class ModelReportRow(Finding):
    """Columns follow `domain.audit.ModelReport`."""

    __tablename__ = "model_reports"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    basis: Mapped[str]
    statements: Mapped[list[Any]]
    credit: Mapped[str | None]
