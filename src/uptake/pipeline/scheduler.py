"""Keep syncing while the site is served."""

import logging
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager

from uptake.pipeline.processes import exit_with_parent
from uptake.pipeline.startup import open_instance
from uptake.pipeline.sync import sync
from uptake.settings import Settings

INTERVAL_SECONDS = 6 * 3600
_log = logging.getLogger(__name__)


@contextmanager
def background_sync(settings: Settings) -> Iterator[None]:
    """In a process of its own, so that requests do not wait for it."""
    process = multiprocessing.get_context("spawn").Process(target=_keep_syncing, args=[settings])
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


def _keep_syncing(settings: Settings) -> None:
    exit_with_parent()
    instance = open_instance(settings)
    while True:
        try:
            for failure in sync(instance):
                _log.warning("Sync failed for %s", failure)
        except Exception:
            _log.exception("The sync stopped; it runs again at the next turn")
        time.sleep(INTERVAL_SECONDS)
