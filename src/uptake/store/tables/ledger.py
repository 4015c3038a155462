"""Slugs and an operator's decisions."""

import datetime as dt

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Ledger


class SlugRow(Ledger):
    """A slug once given. `source` is what it stands for: an arXiv id or a URL."""

    __tablename__ = "slugs"

    slug: Mapped[str] = mapped_column(primary_key=True)
    source: Mapped[str]
    redirects_to: Mapped[str | None]


class FrameworkChoiceRow(Ledger):
    """An operator added a framework, or stopped tracking a shipped one."""

    __tablename__ = "framework_choices"

    name: Mapped[str] = mapped_column(primary_key=True)
    tracked: Mapped[bool]
    decided_at: Mapped[dt.datetime]
