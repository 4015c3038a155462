"""The failure catalog, and the papers and methods that speak of each failure."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Finding


class FailureRow(Finding):
    __tablename__ = "failures"

    slug: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    title: Mapped[str]
    summary: Mapped[str]
    symptoms: Mapped[list[Any]]


class PaperFailureRow(Finding):
    """A paper in the pool, or a method's source, names a failure in its title or abstract."""

    __tablename__ = "paper_failures"

    failure: Mapped[str] = mapped_column(primary_key=True)
    arxiv_id: Mapped[str] = mapped_column(primary_key=True, index=True)


class PaperFailureReadingRow(Finding):
    """A digest of the text and the terms that a paper's failures were last read from."""

    __tablename__ = "paper_failure_readings"

    arxiv_id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]


class MethodFailureRow(Finding):
    """A method claims to address a failure. `basis` is a `ClaimBasis`."""

    __tablename__ = "method_failures"

    failure: Mapped[str] = mapped_column(primary_key=True)
    method: Mapped[str] = mapped_column(primary_key=True, index=True)
    basis: Mapped[str]
