"""Papers, their labels and what is read from them."""

import datetime as dt

from sqlalchemy import BigInteger, Double
from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact, Finding


class PaperRow(Fact):
    __tablename__ = "papers"

    # An integer key, because SQLite's full-text index needs a stable row id.
    id: Mapped[int] = mapped_column(primary_key=True)
    arxiv_id: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    abstract: Mapped[str]
    submitted: Mapped[dt.date] = mapped_column(index=True)
    authors: Mapped[str]
    categories: Mapped[str]
    comments: Mapped[str | None]


class SetAsideBlockRow(Fact):
    """Off-topic records with up to 100 consecutive ids, compressed, in case one is cited later."""

    __tablename__ = "set_aside_blocks"

    id_prefix: Mapped[str] = mapped_column(primary_key=True)
    records: Mapped[bytes]


class RequestTurnRow(Fact):
    """When any process may next ask a service, in seconds since 1970 by the database's clock."""

    __tablename__ = "request_turns"

    service: Mapped[str] = mapped_column(primary_key=True)
    free_at: Mapped[float] = mapped_column(Double)


class ImportedLabelRow(Fact):
    __tablename__ = "imported_labels"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    component: Mapped[str | None]
    model_report: Mapped[bool | None]


class PaperFindingRow(Finding):
    """`kind`, `component` and `model_report` are those in force: imported labels win."""

    __tablename__ = "paper_findings"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    reader_version: Mapped[int] = mapped_column(index=True)
    in_pool: Mapped[bool] = mapped_column(index=True)
    out_of_pool_reason: Mapped[str | None]
    subject: Mapped[str | None]
    kind: Mapped[str | None]
    component: Mapped[str | None]
    model_report: Mapped[bool | None]
    label_is_imported: Mapped[bool]
    # The classifier's probability for `kind`; null where the label is imported.
    confidence: Mapped[float | None]
    # Of the paper and all that was read from it. The sum tells whether any finding changed.
    checksum: Mapped[int] = mapped_column(BigInteger, index=True, default=0)


class PaperNameRow(Finding):
    """A name that a paper coins; `key` is its `name_key`, and position 0 is the main one."""

    __tablename__ = "paper_names"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    expansion: Mapped[str | None]
