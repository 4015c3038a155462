"""When a service may next be asked, by the one clock that all machines share: the database's."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, Connection, Double, cast, extract, func, or_, select, update

from uptake.store.rows import insert_on_conflict
from uptake.store.tables.papers import RequestTurnRow

MAX_HOLD_SECONDS = 24 * 3600.0
_JULIAN_DAY_OF_1970 = 2440587.5


def try_take_turn(connection: Connection, service: str, hold: float) -> float:
    """Take the turn for `hold` seconds and return 0, or return how long it is still held."""
    _add_service(connection, service)
    remaining = RequestTurnRow.free_at - _now(connection)
    take = update(RequestTurnRow).filter_by(service=service).where(_is_over(remaining))
    if connection.execute(take.values(free_at=_now(connection) + hold)).rowcount:
        return 0.0
    return max(seconds_until_free(connection, service), 0.001)


def free_turn(connection: Connection, service: str, after: float) -> None:
    _add_service(connection, service)
    free_at = _now(connection) + min(after, MAX_HOLD_SECONDS)
    connection.execute(update(RequestTurnRow).filter_by(service=service).values(free_at=free_at))


def seconds_until_free(connection: Connection, service: str) -> float:
    remaining = RequestTurnRow.free_at - _now(connection)
    held = select(remaining).where(RequestTurnRow.service == service, ~_is_over(remaining))
    return connection.scalar(held) or 0.0


@contextmanager
def keeping_turns(connection: Connection) -> Iterator[None]:
    """For a block that replaces the rows: what a service has asked for still holds after it."""
    services = connection.scalars(select(RequestTurnRow.service)).all()
    waits = {service: seconds_until_free(connection, service) for service in services}
    yield
    for service, wait in waits.items():
        if wait > seconds_until_free(connection, service):
            free_turn(connection, service, wait)


def _add_service(connection: Connection, service: str) -> None:
    first = insert_on_conflict(connection, RequestTurnRow)
    connection.execute(first.values(service=service, free_at=0.0).on_conflict_do_nothing())


def _is_over(remaining: ColumnElement[float]) -> ColumnElement[bool]:
    # Nobody holds a turn for longer than the maximum, so the clock must have been set back.
    return or_(remaining <= 0, remaining > MAX_HOLD_SECONDS + 1)


def _now(connection: Connection) -> ColumnElement[float]:
    if connection.dialect.name == "postgresql":
        return cast(extract("epoch", func.clock_timestamp()), Double)
    return (func.julianday("now", type_=Double) - _JULIAN_DAY_OF_1970) * 86400.0
