"""One consistent view of the findings, and what is worth remembering between views."""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine

from uptake.queries.base import Record, rows_of
from uptake.store.database import explain_failure, open_database
from uptake.store.tables.findings import AnalysisRow

T = TypeVar("T")
_ANALYSIS = rows_of(AnalysisRow)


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

    def remember(self, load: Callable[["Snapshot"], T]) -> T:
        """The result of `load`, computed once per analysis. It may read findings only."""
        if load not in self._remembered:
            # After an analysis, every waiting request would otherwise load the same thing.
            with self._remembered.setdefault((load, Lock), Lock()):
                if load not in self._remembered:
                    self._remembered[load] = load(self)
        result: T = self._remembered[load]
        return result


class Reader:
    """Opens snapshots of one database. Threads may share it."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._latest: tuple[Any, Analysis | None, dict[Any, Any]] = (None, None, {})

    @classmethod
    def of(cls, url: str) -> "Reader":
        """Creates or migrates the database as needed."""
        return cls(open_database(url))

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
            row = connection.execute(_ANALYSIS).first()
            seen, analysis, remembered = self._latest
            if row is None or row != seen:
                analysis, remembered = Analysis(**row._asdict()) if row else None, {}
                self._latest = (row, analysis, remembered)
            yield Snapshot(connection, analysis, remembered)
