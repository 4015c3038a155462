"""What `programs.forked` runs for a test to kill."""

import itertools
import os
import signal
import threading
import time

from sqlalchemy import event

from uptake.catalog.loading import load_catalog
from uptake.pipeline.operating.locks import holding
from uptake.pipeline.operating.maintenance import bare_instance
from uptake.pipeline.sync import sync
from uptake.sources import git

# Parsed here, once, in the process from which all are forked.
load_catalog()


def sync_until(settings, source, statement=None, delay=0):
    """Dies by `kill -9`, `delay` seconds after its statement of that number. Git may be at work."""
    numbers = itertools.count()

    def count(*_):
        if next(numbers) == statement:
            threading.Timer(delay, os.kill, [os.getpid(), signal.SIGKILL]).start()

    with bare_instance(settings) as instance:
        event.listen(instance.engine, "after_cursor_execute", count)
        sync(instance, source)


def sync_with_late_guard(settings, has_started):
    """Stalls, for the test to kill it, between the start of a fetch and that of its guard."""

    guard = git._guard

    def stall(process, *rest):
        if "ls-remote" in process.args:
            has_started.touch()
            time.sleep(120)
        return guard(process, *rest)

    git._guard = stall
    sync_until(settings, "code")


def hold(settings, task, held):
    with bare_instance(settings) as instance, holding(instance, [task]):
        held.touch()
        time.sleep(120)
