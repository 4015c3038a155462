"""Space out the requests of every process and machine that shares a database."""

import time

from sqlalchemy import Engine

from uptake.domain.errors import SourceError
from uptake.store.request_turns import free_turn, try_take_turn

_MAX_WAIT_SECONDS = 300.0
_POLL_SECONDS = 0.5


class SharedTurns:
    """One request at a time to `service`. A turn that a killed process held lapses by itself."""

    def __init__(self, engine: Engine, service: str) -> None:
        self._engine, self._service = engine, service

    def take(self, at_most: float) -> None:
        """Wait for the turn. Raises SourceError where the service has asked for a long pause."""
        while True:
            with self._engine.begin() as connection:
                wait = try_take_turn(connection, self._service, at_most)
            if not wait:
                return
            if wait > _MAX_WAIT_SECONDS:
                raise SourceError(f"{self._service} asked us to wait {wait / 60:.0f} more minutes")
            # The holder usually gives the turn back long before it lapses.
            time.sleep(min(wait, _POLL_SECONDS))

    def give_back(self, pause: float) -> None:
        with self._engine.begin() as connection:
            free_turn(connection, self._service, pause)
