"""What `programs.forked` runs for a test to kill."""

import itertools
import os
import signal
import threading
import time

from sqlalchemy import event

from uptake.pipeline.locks import holding
from uptake.pipeline.maintenance import bare_instance
from uptake.pipeline.sync import sync


def sync_until(settings, source, statement=None, delay=0):
    """Dies by `kill -9`, `delay` seconds after its statement of that number. Git may be at work."""
    numbers = itertools.count()

    def count(*_):
        if next(numbers) == statement:
            threading.Timer(delay, os.kill, [os.getpid(), signal.SIGKILL]).start()

    with bare_instance(settings) as instance:
        event.listen(instance.engine, "after_cursor_execute", count)
        sync(instance, source)


def hold(settings, task, held):
    with bare_instance(settings) as instance, holding(instance, [task]):
        held.touch()
        time.sleep(120)
