"""One consistent view of the findings, and what is worth remembering between views."""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, bindparam, func, select

from uptake.domain import clock
from uptake.domain.edition import edition
from uptake.domain.frameworks import linking_to
from uptake.queries.base import Record, columns, rows_of
from uptake.store.database import explain_failure, open_database
from uptake.store.tables.findings import AnalysisRow, FrameworkRow
from uptake.store.tables.sources import SourceStateRow

T = TypeVar("T")
STALE_AFTER = dt.timedelta(days=7)
_state = columns(SourceStateRow)
_FAILING = select(func.aggregate_strings(_state.source + " " + _state.scope, "\n")).where(
    _state.error.is_not(None),
    _state.succeeded_at.is_(None) | (_state.succeeded_at < bindparam("fresh_since")),
)
# A failure brings no new analysis, so every view asks for both, in its one query.
_ANALYSIS = rows_of(AnalysisRow).add_columns(_FAILING.scalar_subquery().label("failing"))


class Analysis(Record):
    """When the findings were made, and with which layers."""

    finished_at: dt.datetime
    with_catalog: bool
    with_corrections: bool


@dataclass(frozen=True)
class Snapshot:
    """What every query takes. `analysis` is None before the first one."""

    connection: Connection
    analysis: Analysis | None
    _remembered: dict[Any, Any]
    # Each source and scope whose last attempt failed, and that has no success that is fresh.
    failing: frozenset[tuple[str, str]] = frozenset()
    operator_catalog: Path | None = None
    edition: str | None = None

    @property
    def is_of_this_release(self) -> bool:
        return self.edition == edition()

    def remember(self, load: Callable[["Snapshot"], T]) -> T:
        """The result of `load`, computed once per analysis. It may read findings only."""
        if load not in self._remembered:
            # After an analysis, every waiting request would otherwise load the same thing.
            with self._remembered.setdefault((load, Lock), Lock()):
                if load not in self._remembered:
                    self._remembered[load] = load(self)
        result: T = self._remembered[load]
        return result

    def store(self, name: str) -> dict[Any, Any]:
        """For what is remembered a piece at a time. Each analysis begins with it empty."""
        kept: dict[Any, Any] = self._remembered.setdefault(name, {})
        return kept


class Reader:
    """Opens snapshots of one database. Threads may share it."""

    def __init__(self, engine: Engine, operator_catalog: Path | None = None) -> None:
        self.engine, self._operator_catalog = engine, operator_catalog
        self._latest: tuple[Any, Analysis | None, dict[Any, Any]] = (None, None, {})

    @classmethod
    def of(cls, url: str, operator_catalog: Path | None = None) -> "Reader":
        """Creates or migrates the database as needed."""
        return cls(open_database(url), operator_catalog)

    @contextmanager
    def closing(self) -> Iterator["Reader"]:
        """For a command: a database's failure becomes one line, and connections end with it."""
        try:
            with explain_failure(self.engine, "use"):
                yield self
        finally:
            self.engine.dispose()

    @contextmanager
    def open(self) -> Iterator[Snapshot]:
        with self.engine.connect() as connection:
            today = dt.datetime.combine(clock.today(), dt.time(), dt.UTC)
            row = connection.execute(_ANALYSIS, {"fresh_since": today - STALE_AFTER}).first()
            failing = _pairs(row.failing if row else None)
            # Whole pages are remembered, and they warn of what is failing.
            state = row and (row[:-1], failing)
            seen, analysis, remembered = self._latest
            if row is None or state != seen:
                analysis, remembered = Analysis(**row._asdict()) if row else None, {}
                self._latest = (state, analysis, remembered)
            made_by, catalog = row.edition if row else None, self._operator_catalog
            snapshot = Snapshot(connection, analysis, remembered, failing, catalog, made_by)
            with linking_to(snapshot.remember(_load_addresses)):
                yield snapshot


def _load_addresses(snapshot: Snapshot) -> dict[str, str]:
    rows = snapshot.connection.execute(select(FrameworkRow.name, FrameworkRow.address))
    return {row.name: row.address for row in rows if row.address}


@lru_cache(1)
def _pairs(lines: str | None) -> frozenset[tuple[str, str]]:
    return frozenset(line.partition(" ")[::2] for line in (lines or "").splitlines())
