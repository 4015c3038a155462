"""Take turns with every other process that shares the database.

Whoever needs several locks takes them in one order, so that no two processes wait for each other:
`ADDING`, `IMPORTING`, the syncs of pulls, the other syncs, and `ANALYSING`.
"""

import datetime as dt
import os
import socket
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager

from uptake.domain.errors import UptakeError
from uptake.pipeline.instance import Instance
from uptake.store.operating.locks import open_locks
from uptake.store.operating.write_guards import guarded_by

ADDING = "the adding of a framework"
IMPORTING = "the import of papers"
ANALYSING = "the analysis"
RECOVERING = "the recovery of stalled jobs"
# Several frameworks can be read from git at once. GitHub and arXiv ask for one request at a time.
IN_PARALLEL = ("code", "pulls")
_POLL_SECONDS = 0.2


class BusyError(UptakeError):
    """Another process holds a lock that the caller would not wait for."""


@contextmanager
def holding(instance: Instance, tasks: Iterable[str], *, wait: bool = True) -> Iterator[None]:
    """Each of `tasks` names a lock, in words that follow "Waiting for".

    Once the locks are lost, every write in the block fails: another process may have taken over.
    """
    since = f"{dt.datetime.now(dt.UTC):%m-%d %H:%M} UTC"
    holder = f"process {os.getpid()} on {socket.gethostname()[:20]}, since {since}"
    with closing(open_locks(instance.engine, holder)) as locks:
        for task in sorted(set(tasks)):
            if locks.try_take(task):
                continue
            busy = f"{task}, held by {locks.holder_of(task) or 'another process'}"
            if not wait:
                raise BusyError(f"Not waiting for {busy}.")
            instance.progress.note(f"Waiting for {busy}.")
            while not locks.try_take(task):
                time.sleep(_POLL_SECONDS)
        with guarded_by(locks.confirm):
            yield


@contextmanager
def holding_syncs(
    instance: Instance, sources: Iterable[str], frameworks: Collection[str], *, wait: bool = True
) -> Iterator[None]:
    """Keeps out any other sync of these sources: of those in parallel, only for `frameworks`."""
    with ExitStack() as held:
        # A sync of pulls goes on to take the lock of any code that is unread.
        for source in sorted(sources, key=lambda source: (source != "pulls", source)):
            parts = [f" of {name}" for name in frameworks] if source in IN_PARALLEL else [""]
            tasks = (f"the sync of {source}{part}" for part in parts)
            held.enter_context(holding(instance, tasks, wait=wait))
        yield
