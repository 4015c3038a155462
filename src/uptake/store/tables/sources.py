"""How far each source has been read."""

import datetime as dt
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Fact


class SourceStateRow(Fact):
    """`source` is a word of `uptake sync`; `scope` is a repository, or empty."""

    __tablename__ = "source_states"

    source: Mapped[str] = mapped_column(primary_key=True)
    scope: Mapped[str] = mapped_column(primary_key=True)
    succeeded_at: Mapped[dt.datetime | None]
    failed_at: Mapped[dt.datetime | None]
    error: Mapped[str | None]
    cursor: Mapped[dict[str, Any] | None]
