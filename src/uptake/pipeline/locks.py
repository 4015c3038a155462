"""Take turns with every other process that shares the database."""

import datetime as dt
import os
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from uptake.domain.errors import UptakeError
from uptake.pipeline.instance import Instance
from uptake.store.locks import Locks, open_locks

_POLL_SECONDS = 0.2


class BusyError(UptakeError):
    """Another process holds a lock that the caller would not wait for."""


@contextmanager
def holding(instance: Instance, tasks: Iterable[str], *, wait: bool = True) -> Iterator[Locks]:
    """Each of `tasks` names a lock, in words that follow "Waiting for"."""
    since = f"{dt.datetime.now(dt.UTC):%m-%d %H:%M} UTC"
    holder = f"process {os.getpid()} on {socket.gethostname()[:20]}, since {since}"
    with closing(open_locks(instance.engine, holder)) as locks:
        # In one order, so that no two processes wait for each other.
        for task in sorted(set(tasks)):
            if locks.try_take(task):
                continue
            busy = f"{task}, held by {locks.holder_of(task) or 'another process'}"
            if not wait:
                raise BusyError(f"Not waiting for {busy}.")
            instance.progress.note(f"Waiting for {busy}.")
            while not locks.try_take(task):
                time.sleep(_POLL_SECONDS)
        yield locks
