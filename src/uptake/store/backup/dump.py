"""Copy every table out of a database and into one, whichever kind each is."""

import tempfile
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import IO

from sqlalchemy import (
    JSON,
    Connection,
    Engine,
    MetaData,
    Table,
    Text,
    cast,
    column,
    delete,
    exists,
    func,
    insert,
    select,
    table,
    text,
)

from uptake.domain.errors import InputError
from uptake.domain.progress import Progress
from uptake.store.backup.fitting import fitted
from uptake.store.backup.format import RowBatch, portable, read_dump, write_dump
from uptake.store.database import connect
from uptake.store.migrate import lock_schema, upgrade
from uptake.store.operating.request_turns import keeping_turns
from uptake.store.revisions import latest_revision, stored_revision
from uptake.store.tables import full_metadata

ROWS_PER_FETCH = 200


class _RowCounter:
    """Counts the rows that pass, and says so."""

    def __init__(self, progress: Progress, task: str) -> None:
        self._progress, self._task = progress, task
        self.rows = 0

    def count(self, batches: Iterable[RowBatch]) -> Iterator[RowBatch]:
        for batch in batches:
            yield batch
            self.rows += len(batch.rows)
            self._progress.update(self._task, self.rows)


def dump_tables(connection: Connection, file: IO[bytes], progress: Progress) -> int:
    """Write the connection's snapshot to `file`, and return the number of rows."""
    tally = _RowCounter(progress, "Dumping rows")
    revision = stored_revision(connection) or latest_revision()
    # If writing fails, the query must end before its connection does.
    with closing(_select_all(connection)) as batches:
        write_dump(file, revision, tally.count(batches))
    return tally.rows


def restore_tables(
    connection: Connection, file: IO[bytes], progress: Progress, *, replace: bool
) -> int:
    """Make the tables hold the dump, and return the number of rows. Roll back if this raises."""
    revision, batches = read_dump(file)
    tables = full_metadata().sorted_tables
    _exclude_writers(connection, tables)
    if not replace and any(connection.scalar(select(exists().select_from(t))) for t in tables):
        raise InputError("The database already holds data. Pass --replace to overwrite it.")
    tally = _RowCounter(progress, "Restoring rows")
    with _migrated(revision, batches) as current, keeping_turns(connection):
        for old in reversed(tables):
            connection.execute(delete(old))
        is_strict = connection.dialect.name == "postgresql"
        rows = fitted(full_metadata(), current) if is_strict else current
        _insert_all(connection, full_metadata(), tally.count(rows))
    if not is_strict:
        _read_back(connection, tables)
    _restart_sequences(connection, tables)
    return tally.rows


def _select_all(connection: Connection) -> Generator[RowBatch, None, None]:
    for source in full_metadata().sorted_tables:
        # JSON travels as its text, which keeps JSON's null apart from SQL's.
        values = [cast(c, Text) if isinstance(c.type, JSON) else c for c in source.columns]
        query = select(*values).execution_options(yield_per=ROWS_PER_FETCH)
        with connection.execute(query) as result:
            for rows in result.partitions():
                yield RowBatch(
                    source.name, source.columns.keys(), [[*map(portable, r)] for r in rows]
                )


def _insert_all(connection: Connection, schema: MetaData, batches: Iterable[RowBatch]) -> None:
    for batch in batches:
        known = schema.tables.get(batch.table)
        if known is None or not all(name in known.columns for name in map(str, batch.columns)):
            raise InputError(f"The dump is damaged: {batch.table!r} does not fit its schema.")
        untyped = table(batch.table, *map(column, batch.columns))
        rows = [dict(zip(batch.columns, row, strict=True)) for row in batch.rows]
        connection.execute(insert(untyped), rows)


def _read_back(connection: Connection, tables: list[Table]) -> None:
    """SQLite stores anything as a date or as JSON, and it fails only whoever reads it."""
    for filled in tables:
        try:
            with connection.execute(select(filled)) as rows:
                deque(rows, maxlen=0)
        except (ValueError, TypeError) as error:
            raise InputError(f"The dump is damaged in {filled.name!r}: {error!s:.200}") from None


@contextmanager
def _migrated(revision: str, batches: Iterator[RowBatch]) -> Iterator[Iterator[RowBatch]]:
    """Rows of an older schema pass through a scratch database, where the migrations run on them."""
    if revision == latest_revision():
        yield batches
        return
    with tempfile.TemporaryDirectory(prefix="uptake-restore-") as folder:
        scratch = connect(f"sqlite:///{folder}/scratch.db")
        try:
            _fill_and_upgrade(scratch, revision, batches)
            with scratch.connect() as connection, closing(_select_all(connection)) as current:
                yield current
        finally:
            scratch.dispose()


def _fill_and_upgrade(scratch: Engine, revision: str, batches: Iterator[RowBatch]) -> None:
    upgrade(scratch, revision)
    with scratch.begin() as connection:
        schema = MetaData()
        schema.reflect(connection)
        _insert_all(connection, schema, batches)
    upgrade(scratch)


def _exclude_writers(connection: Connection, tables: list[Table]) -> None:
    """Readers carry on, and see the old rows until the transaction commits."""
    lock_schema(connection)
    if connection.dialect.name == "postgresql":
        names = ", ".join(map(connection.dialect.identifier_preparer.format_table, tables))
        connection.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))


def _restart_sequences(connection: Connection, tables: list[Table]) -> None:
    """SQLite needs no such step: it continues from the highest key."""
    if connection.dialect.name != "postgresql":
        return
    for filled in tables:
        if (key := filled.autoincrement_column) is not None:
            sequence = connection.scalar(select(func.pg_get_serial_sequence(filled.name, key.name)))
            highest = connection.scalar(select(func.max(key))) or 0
            # Unlike setval(), this is undone with the transaction.
            connection.execute(text(f"ALTER SEQUENCE {sequence} RESTART WITH {highest + 1}"))
