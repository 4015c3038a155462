"""Open the database, on SQLite or PostgreSQL.

Read in `engine.connect()`, which sees one snapshot and blocks nobody. Write in `engine.begin()`,
which waits for its turn.
"""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import from_json
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from uptake.domain.errors import InputError, UptakeError
from uptake.store.operating.write_guards import pass_guards
from uptake.store.revisions import latest_revision, stored_revision

CONNECT_SECONDS = 10
WRITE_LOCK_SECONDS = 120
# A server that loses power closes no connection, and the system's default is to wait two hours.
_KEEPALIVES = {"keepalives_idle": "60", "keepalives_interval": "10", "keepalives_count": "6"}
URL_FORMS = "postgresql://USER:PASSWORD@HOST:PORT/NAME or sqlite:///PATH"


class Database(Engine):
    """An engine whose `begin` opens a transaction that is fit for writing."""

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        # A transaction that holds a snapshot fails, on both databases, when it goes on to write
        # over what another has committed since.
        with self.connect() as connection:
            if self.dialect.name == "sqlite":
                connection.execution_options(takes_write_lock=True)
            else:
                connection.execution_options(isolation_level="READ COMMITTED")
            with connection.begin():
                yield connection
                pass_guards()


def connect(url: str) -> Engine:
    """An engine for `url`, with the schema as it stands."""
    parsed = _parse(url)
    if parsed.get_backend_name() == "postgresql":
        plain = create_engine(
            parsed, pool_pre_ping=True, isolation_level="REPEATABLE READ", json_deserializer=_decode
        )
        event.listen(plain, "connect", _require_utf8)
        return Database(plain.pool, plain.dialect, plain.url)
    try:
        Path(parsed.database or "").parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UptakeError(f"Cannot create {describe(parsed)}: {error}") from None
    plain = create_engine(
        parsed, connect_args={"timeout": WRITE_LOCK_SECONDS}, json_deserializer=_decode
    )
    engine = Database(plain.pool, plain.dialect, plain.url)
    event.listen(engine, "connect", _use_write_ahead_log)
    event.listen(engine, "begin", _begin_on_sqlite)
    return engine


def open_database(url: str) -> Engine:
    """An engine for `url`, created or migrated as needed."""
    engine = connect(url)
    try:
        with explain_failure(engine, "open"), engine.connect() as connection:
            revision = stored_revision(connection)
        if revision != latest_revision():
            from uptake.store.migrate import upgrade  # Alembic is slow to import.

            with explain_failure(engine, "migrate"):
                upgrade(engine)
    except BaseException:
        engine.dispose()
        raise
    return engine


def describe(url: URL) -> str:
    """Names the database for a message, without its password."""
    if url.get_backend_name() == "sqlite":
        return f"the SQLite database {url.database}"
    host = url.host or url.query.get("host") or "the local socket"
    port = f":{url.port}" if url.port else ""
    return f"the PostgreSQL database {url.database or url.username} at {host}{port}"


@contextmanager
def explain_failure(engine: Engine, action: str) -> Iterator[None]:
    """Turns a driver's error into one line that says which `action` failed, and why."""
    try:
        yield
    except DBAPIError as error:
        reason = str(error.orig).partition("\n")[0]
        if reason == "disk I/O error":
            # All that SQLite says when it has no room for its index of the log.
            reason += ". Check whether the disk is full."
        raise UptakeError(f"Cannot {action} {describe(engine.url)}: {reason}") from None


def _parse(url: str) -> URL:
    """No message quotes the URL: where it is malformed, any part of it may be the password."""
    try:
        parsed = make_url(url.strip())
    except (ArgumentError, ValueError):
        raise InputError(f"UPTAKE_DATABASE_URL must look like {URL_FORMS}.") from None
    if parsed.drivername == "sqlite":
        return parsed.set(database=str(Path(parsed.database or ":memory:").expanduser()))
    if parsed.drivername.partition("+")[0].lower() not in {"postgres", "postgresql"}:
        raise InputError(f"UPTAKE_DATABASE_URL names another kind of database. Use {URL_FORMS}.")
    if url.count("@") > 1:
        raise InputError("In UPTAKE_DATABASE_URL, write an @ in the user name or password as %40.")
    defaults = {"connect_timeout": str(CONNECT_SECONDS), **_KEEPALIVES}
    query = {**defaults, **parsed.query, "client_encoding": "utf8"}
    return parsed.set(drivername="postgresql+psycopg", query=query)


def _require_utf8(driver: Any, _record: Any) -> None:
    encoding = driver.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        driver.close()
        raise InputError(
            f"The PostgreSQL database has the encoding {encoding}, and Uptake needs UTF8. Create "
            "it with `createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0 NAME`."
        )


def _decode(document: str | bytes) -> Any:
    try:
        return from_json(document)
    except ValueError:
        # The quick parser refuses half a surrogate pair, which a string in a repository can hold.
        return json.loads(document)


def _use_write_ahead_log(driver: sqlite3.Connection, _record: Any) -> None:
    # When two programs make this switch at once, SQLite fails one instead of making it wait.
    deadline = time.monotonic() + WRITE_LOCK_SECONDS
    while True:
        try:
            driver.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    driver.execute("PRAGMA synchronous=NORMAL")


def _begin_on_sqlite(connection: Connection) -> None:
    """The driver by itself would leave reads and schema changes outside the transaction."""
    options = connection.get_execution_options()
    if options.get("isolation_level") == "AUTOCOMMIT":
        return
    driver: Any = connection.connection.driver_connection
    try:
        driver.execute("BEGIN IMMEDIATE" if options.get("takes_write_lock") else "BEGIN")
    except sqlite3.OperationalError as error:
        raise UptakeError(f"Cannot write to {describe(connection.engine.url)}: {error}") from None
