"""Let hours pass at once, for this process, its fakes and the pauses in its database."""

import datetime as dt
from contextlib import contextmanager

import time_machine

from tests.support.pauses import let_pass, now


class VirtualClock:
    def __init__(self, engine, traveller):
        self._engine, self._traveller, self._began = engine, traveller, now()

    def advance(self, **duration):
        self._traveller.shift(dt.timedelta(**duration))
        # The database has a clock of its own.
        let_pass(self._engine, **duration)

    @property
    def hours(self):
        return (now() - self._began) / dt.timedelta(hours=1)


@contextmanager
def virtual_clock(engine):
    with time_machine.travel(now()) as traveller:
        yield VirtualClock(engine, traveller)
