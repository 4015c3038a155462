"""Record each attempt to sync, so that the schedule outlives a restart."""

import datetime as dt
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from uptake.store.rows import upsert
from uptake.store.tables.operations import SyncAttemptRow


class Attempt(NamedTuple):
    at: dt.datetime
    ended: bool
    failures: int


def load_attempts(connection: Connection) -> dict[tuple[str, str], Attempt]:
    """By source and framework."""
    rows = connection.execute(select(SyncAttemptRow.__table__))
    return {(r.source, r.framework): Attempt(r.at, r.ended, r.failures) for r in rows}


def record_start(connection: Connection, source: str, frameworks: Iterable[str]) -> None:
    """It counts as failed until it ends, so a sync that kills its process backs off too."""
    failures = _failures(connection, source)
    _save(connection, source, {name: failures.get(name, 0) + 1 for name in frameworks}, False)


def record_end(connection: Connection, source: str, succeeded: Mapping[str, bool]) -> None:
    failures = _failures(connection, source)
    counts = {name: 0 if is_ok else failures.get(name) or 1 for name, is_ok in succeeded.items()}
    _save(connection, source, counts, True)


def forget_attempts(connection: Connection, framework: str) -> None:
    connection.execute(delete(SyncAttemptRow).filter_by(framework=framework))


def _failures(connection: Connection, source: str) -> dict[str, int]:
    attempts = load_attempts(connection)
    return {key[1]: attempt.failures for key, attempt in attempts.items() if key[0] == source}


def _save(connection: Connection, source: str, failures: Mapping[str, int], ended: bool) -> None:
    shared = {"source": source, "at": dt.datetime.now(dt.UTC), "ended": ended}
    rows = ({"framework": name, "failures": count, **shared} for name, count in failures.items())
    upsert(connection, SyncAttemptRow, rows)
