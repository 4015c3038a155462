"""The ledger of change events. Columns follow `domain.changes`. No row is ever deleted."""

import datetime as dt

from sqlalchemy.orm import Mapped, mapped_column

from uptake.store.tables.base import Ledger


class ChangeRow(Ledger):
    __tablename__ = "changes"

    id: Mapped[str] = mapped_column(primary_key=True)
    updated_at: Mapped[dt.datetime]
    standing: Mapped[str]
    kind: Mapped[str]
    method: Mapped[str]
    framework: Mapped[str]
    repository: Mapped[str]
    date: Mapped[dt.date]
    url: Mapped[str]
    date_is_upper_bound: Mapped[bool]
    commit: Mapped[str | None]
    number: Mapped[int | None]
    release: Mapped[str | None]
    outcome: Mapped[str | None]
