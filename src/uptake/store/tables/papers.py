"""Papers, their labels and what is read from them."""

import datetime as dt

from sqlalchemy import BigInteger, ColumnElement, Double, false

from uptake.store.tables.base import Fact, Finding, options


class PaperRow(Fact):
    __tablename__ = "papers"

    # An integer key, because SQLite's full-text index needs a stable row id.
    id: ColumnElement[int] = options(primary_key=True)
    arxiv_id: ColumnElement[str] = options(unique=True)
    title: ColumnElement[str]
    abstract: ColumnElement[str]
    submitted: ColumnElement[dt.date] = options(index=True)
    authors: ColumnElement[str]
    categories: ColumnElement[str]
    comments: ColumnElement[str | None]
    withdrawn_on: ColumnElement[dt.date | None]
    # Whether arXiv was asked about a comment that speaks of a withdrawal.
    withdrawal_asked: ColumnElement[bool] = options(server_default=false())


class SetAsideBlockRow(Fact):
    """Off-topic records with up to 100 consecutive ids, compressed, in case one is cited later."""

    __tablename__ = "set_aside_blocks"

    id_prefix: ColumnElement[str] = options(primary_key=True)
    records: ColumnElement[bytes]


class RequestTurnRow(Fact):
    """When any process may next ask a service, in seconds since 1970 by the database's clock."""

    __tablename__ = "request_turns"

    service: ColumnElement[str] = options(primary_key=True)
    free_at: ColumnElement[float] = options(Double)


class ImportedLabelRow(Fact):
    __tablename__ = "imported_labels"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    kind: ColumnElement[str]
    component: ColumnElement[str | None]
    model_report: ColumnElement[bool | None]


class PaperFindingRow(Finding):
    """`kind`, `component` and `model_report` are those in force: imported labels win."""

    __tablename__ = "paper_findings"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    reader_version: ColumnElement[int] = options(index=True)
    in_pool: ColumnElement[bool] = options(index=True)
    out_of_pool_reason: ColumnElement[str | None]
    subject: ColumnElement[str | None]
    kind: ColumnElement[str | None]
    component: ColumnElement[str | None]
    model_report: ColumnElement[bool | None]
    label_is_imported: ColumnElement[bool]
    # The classifier's probability for `kind`; null where the label is imported.
    confidence: ColumnElement[float | None]
    # Of the paper and all that was read from it. The sum tells whether any finding changed.
    checksum: ColumnElement[int] = options(BigInteger, index=True, default=0)


class PaperNameRow(Finding):
    """A name that a paper coins; `key` is its `name_key`, and position 0 is the main one."""

    __tablename__ = "paper_names"

    arxiv_id: ColumnElement[str] = options(primary_key=True)
    position: ColumnElement[int] = options(primary_key=True)
    key: ColumnElement[str] = options(index=True)
    name: ColumnElement[str]
    expansion: ColumnElement[str | None]
