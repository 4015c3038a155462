"""What an operator must know of: held findings, the workers, and a schema that has moved on."""

import datetime as dt
from collections.abc import Iterable

from pydantic import Field

from uptake.domain.holds import split_losses
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.targets import Target, held_frameworks, releases
from uptake.queries.snapshot import Reader, Snapshot
from uptake.store.operating.job_queue import queue_counts
from uptake.store.revisions import NewerSchemaError, checked_revision
from uptake.store.tables.operations import HoldRow


class Hold(Record):
    """A framework that keeps its earlier findings until `uptake accept`."""

    framework: str
    since: dt.datetime
    methods_before: int
    dropped: list[str] = Field(description="The slugs of the methods that it would lose.")
    releases_before: int
    dropped_releases: list[str] = Field(description="The tags of the releases that it would lose.")


class Queue(Record):
    workers: int = Field(description="Those that have reported within a minute.")
    waiting: int
    running: int


def holds(snapshot: Snapshot) -> list[Hold]:
    return snapshot.remember(_load_holds)


def held_among(snapshot: Snapshot, targets: Iterable[Target]) -> list[str]:
    asked = {target.framework.name for target in targets}
    return [name for name in held_frameworks(snapshot) if name in asked]


def schema_problem(reader: Reader) -> str | None:
    """Opens no snapshot, whose own query may not fit a later release's tables."""
    with reader.engine.connect() as connection:
        try:
            checked_revision(connection)
        except NewerSchemaError as error:
            return str(error)
    return None


def queue(snapshot: Snapshot) -> Queue | None:
    counts = queue_counts(snapshot.connection)
    return counts and Queue(workers=counts[0], waiting=counts[1], running=counts[2])


def _load_holds(snapshot: Snapshot) -> list[Hold]:
    query = rows_of(HoldRow).order_by(columns(HoldRow).framework)
    found = []
    for row in snapshot.connection.execute(query).all():
        slugs, tags = split_losses(row.dropped)
        found.append(
            Hold(
                framework=row.framework,
                since=row.since,
                methods_before=row.methods_before,
                dropped=slugs,
                releases_before=len(releases(snapshot, row.framework)),
                dropped_releases=tags,
            )
        )
    return found
