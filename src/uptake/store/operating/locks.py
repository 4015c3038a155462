"""Named locks among all processes that share a database. A holder that dies frees its locks."""

import hashlib
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout
from sqlalchemy import Engine, func, select, text
from sqlalchemy.exc import DBAPIError

_HOLDER = text(
    """SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND datname = current_database()
    AND (classid::bigint << 32 | objid::bigint) = :key"""
)
# A machine that loses power closes no connection. The server then gives up on it in two minutes.
_KEEPALIVES = {"tcp_keepalives_idle": "60", "tcp_keepalives_interval": "10"}
_KEEPALIVES |= {"tcp_keepalives_count": "6"}


class Locks(ABC):
    """The locks of one holder, all kept until `close`."""

    @abstractmethod
    def try_take(self, name: str) -> bool: ...

    @abstractmethod
    def holder_of(self, name: str) -> str | None: ...

    @abstractmethod
    def confirm(self) -> None:
        """Raises where the locks have been lost, as they are when PostgreSQL restarts."""

    @abstractmethod
    def close(self) -> None: ...


def open_locks(engine: Engine, holder: str) -> Locks:
    """`holder` is what others are told. PostgreSQL keeps its first 63 characters."""
    if engine.dialect.name == "postgresql":
        return _AdvisoryLocks(engine, holder)
    return _FileLocks(Path(f"{Path(engine.url.database or '').resolve()}-locks"), holder)


class _FileLocks(Locks):
    def __init__(self, folder: Path, holder: str) -> None:
        folder.mkdir(exist_ok=True)
        self._folder, self._holder = folder, holder
        self._held: list[FileLock] = []

    def try_take(self, name: str) -> bool:
        lock = FileLock(self._path(name, "lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        self._held.append(lock)
        self._path(name, "holder").write_text(self._holder, encoding="utf-8")
        return True

    def holder_of(self, name: str) -> str | None:
        path = self._path(name, "holder")
        return path.read_text(encoding="utf-8") if path.exists() else None

    def confirm(self) -> None:
        """A file's lock lasts as long as the process."""

    def close(self) -> None:
        while self._held:
            self._held.pop().release()

    def _path(self, name: str, ending: str) -> Path:
        return self._folder / f"{quote(name, safe='')}.{ending}"


class _AdvisoryLocks(Locks):
    def __init__(self, engine: Engine, holder: str) -> None:
        self._connection = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        # Out of the pool, so that no other user inherits the session and its locks.
        self._connection.detach()
        self._loss: DBAPIError | None = None
        session = {"application_name": holder, **_KEEPALIVES}
        self._connection.execute(select(*(func.set_config(*s, False) for s in session.items())))

    def try_take(self, name: str) -> bool:
        return bool(self._connection.scalar(select(func.pg_try_advisory_lock(_key(name)))))

    def holder_of(self, name: str) -> str | None:
        holder: str | None = self._connection.scalar(_HOLDER, {"key": _key(name)})
        return holder

    def confirm(self) -> None:
        # Asked again, the broken connection would raise an error that hides the cause.
        if self._loss:
            raise self._loss
        try:
            self._connection.execute(select(1))
        except DBAPIError as error:
            self._loss = error
            raise

    def close(self) -> None:
        # Closing frees them too, but a moment after it returns.
        with suppress(DBAPIError), self._connection:
            if not self._connection.invalidated:
                self._connection.execute(select(func.pg_advisory_unlock_all()))


def _key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"uptake:{name}".encode()).digest()[:8]) >> 1
