"""Space out the requests of every process and machine that shares a database."""

import datetime as dt
import time

from sqlalchemy import Engine

from uptake.domain.digests import digest_of
from uptake.sources.pauses import LONGEST_WAIT_SECONDS, Paused, until
from uptake.store.operating.request_turns import (
    MAX_HOLD_SECONDS,
    free_turn,
    seconds_until_free,
    try_take_turn,
)
from uptake.store.operating.write_guards import unguarded

_POLL_SECONDS = 0.5


class SharedTurns:
    """One request at a time to `service`. A turn that a killed process held lapses by itself."""

    def __init__(self, engine: Engine, service: str) -> None:
        self._engine, self._service = engine, service

    def take(self, at_most: float) -> None:
        """Wait for the turn. Raises Paused where that would take long."""
        while True:
            with self._engine.begin() as connection:
                wait = try_take_turn(connection, self._service, at_most)
            if not wait:
                return
            if wait > LONGEST_WAIT_SECONDS + 1:
                raise Paused(f"{self._service} is not asked again {until(_after(wait))}")
            # The holder usually gives the turn back long before it lapses.
            time.sleep(min(wait, _POLL_SECONDS))

    def give_back(self, pause: float) -> None:
        with unguarded(), self._engine.begin() as connection:
            free_turn(connection, self._service, pause)


class SharedPause:
    """It binds only the `address` that asked for it, so a mended setting works at once."""

    def __init__(self, engine: Engine, service: str, address: str | None) -> None:
        # An address can hold a password.
        self._engine, self._key = engine, f"{service} at {digest_of((address or '').rstrip('/'))}"

    def begin(self, seconds: float) -> dt.datetime:
        with unguarded(), self._engine.begin() as connection:
            free_turn(connection, self._key, seconds)
        return _after(min(seconds, MAX_HOLD_SECONDS))

    def ends_at(self) -> dt.datetime | None:
        with self._engine.connect() as connection:
            remaining = seconds_until_free(connection, self._key)
        return _after(remaining) if remaining else None


def _after(seconds: float) -> dt.datetime:
    return dt.datetime.now(dt.UTC) + dt.timedelta(seconds=seconds)
