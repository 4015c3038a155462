"""Uptake as processes of its own."""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from uptake.domain import clock


def environment_of(instance):
    values = instance.settings.model_dump(exclude_none=True)
    path = [str(Path(__file__).with_name("same_day")), os.environ.get("PYTHONPATH")]
    return {
        **os.environ,
        **{f"UPTAKE_{name.upper()}": str(values[name]) for name in values},
        "PYTHONPATH": os.pathsep.join(filter(None, path)),
        "TEST_DAY": clock.today().isoformat(),
    }


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result


class Program(subprocess.Popen):
    def __init__(self, command, environment, log):
        super().__init__(command, env=environment, stdout=log, stderr=log)
        self._log = Path(log.name)

    @property
    def said(self):
        return self._log.read_text()

    def await_saying(self, pattern):
        eventually(lambda: re.search(pattern, self.said) or self.poll() is not None)
        found = re.search(pattern, self.said)
        assert found, self.said
        return found[0]

    @property
    def address(self):
        return self.await_saying(r"http://127\.0\.0\.1:\d+(?= \(Press)")


def running(instance, *arguments):
    return started([sys.executable, "-m", "uptake", *arguments], environment_of(instance))


@contextmanager
def started(command, environment=None):
    with tempfile.NamedTemporaryFile("a") as log, Program(command, environment, log) as program:
        try:
            yield program
        finally:
            program.kill()
            print(program.said)


def forked(target, *arguments):
    """Started at once, since the imports are done only for the first."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["uptake.pipeline.scheduling.jobs", "tests.support.doomed"])
    process = context.Process(target=target, args=arguments)
    process.start()
    return process
