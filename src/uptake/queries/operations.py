"""What an operator must know of: held findings, and the workers."""

import datetime as dt

from pydantic import Field

from uptake.queries.base import Record, columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.store.job_queue import queue_counts
from uptake.store.tables.operations import HoldRow


class Hold(Record):
    """A framework that keeps its earlier findings until `uptake accept`."""

    framework: str
    since: dt.datetime
    methods_before: int
    dropped: list[str] = Field(description="The slugs of the methods that it would lose.")


class Queue(Record):
    workers: int = Field(description="Those that have reported within a minute.")
    waiting: int
    running: int


def holds(snapshot: Snapshot) -> list[Hold]:
    return snapshot.remember(_load_holds)


def queue(snapshot: Snapshot) -> Queue | None:
    counts = queue_counts(snapshot.connection)
    return counts and Queue(workers=counts[0], waiting=counts[1], running=counts[2])


def _load_holds(snapshot: Snapshot) -> list[Hold]:
    query = rows_of(HoldRow).order_by(columns(HoldRow).framework)
    return [Hold(**row) for row in snapshot.connection.execute(query).mappings()]
