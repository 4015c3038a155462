"""Processes that run unwatched."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """A process started in here inherits the block, which covers the time that it imports."""
    # Starting the tracker unblocks the signal, so that comes first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def exit_with_parent() -> None:
    """Ends this process when the one that started it ends, even by `kill -9`."""
    parent = multiprocessing.parent_process()

    def wait() -> None:
        if parent is not None:
            parent.join()
            os._exit(1)

    # Ctrl-C reaches the whole group; the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def start_logging() -> None:
    """Uptake's own lines go to stderr, each with its time."""
    logger = logging.getLogger("uptake")
    if not logger.handlers:
        handler = logging.StreamHandler()
        handler.setFormatter(_Printable("%(asctime)s %(levelname)s %(message)s"))
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)


class _Printable(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        """An error may quote a stranger, who must not reach the terminal."""
        return "".join(c if c.isprintable() else " " for c in super().formatMessage(record))
