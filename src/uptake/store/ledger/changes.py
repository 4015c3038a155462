"""Load and save the ledger of change events."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, select

from uptake.domain.changes import ChangeEvent, ChangeKind, LedgerEntry, Standing
from uptake.store.rows import upsert
from uptake.store.tables.changes import ChangeRow


def load_entries(connection: Connection) -> list[LedgerEntry]:
    entries = []
    for row in connection.execute(select(ChangeRow.__table__)).mappings():
        values: dict[str, Any] = dict(row, kind=ChangeKind(row["kind"]))
        key, updated_at, standing = map(values.pop, ("id", "updated_at", "standing"))
        entries.append(LedgerEntry(key, ChangeEvent(**values), updated_at, Standing(standing)))
    return entries


def save_entries(connection: Connection, entries: Iterable[LedgerEntry]) -> None:
    rows = (
        dict(asdict(entry.event), id=entry.id, updated_at=entry.updated_at, standing=entry.standing)
        for entry in entries
    )
    upsert(connection, ChangeRow, rows)
