"""Keep syncing while the site is served."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import ErrorLog
from uptake.pipeline.scheduling.jobs import run_job
from uptake.pipeline.scheduling.processes import start_logging
from uptake.pipeline.scheduling.schedule import due

TICK_SECONDS = 60


@contextmanager
def background_sync(instance: Instance) -> Iterator[None]:
    """A thread watches the schedule, and each source that is due gets a process."""
    start_logging()
    loop = asyncio.new_event_loop()
    task = loop.create_task(_keep_syncing(instance))

    def run() -> None:
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

    thread = threading.Thread(target=run, name="scheduler", daemon=True)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        loop.close()


async def _keep_syncing(instance: Instance) -> None:
    running: set[str] = set()
    finished = asyncio.Event()
    errors = ErrorLog(instance)

    async def run(source: str, names: list[str]) -> None:
        with errors.caught():
            if await run_job(instance, source, names):
                # Another source may have been waiting for this one.
                finished.set()
        running.discard(source)

    async with asyncio.TaskGroup() as jobs:
        while True:
            finished.clear()
            with errors.caught():
                for source, names in due(instance).items():
                    if source not in running:
                        running.add(source)
                        jobs.create_task(run(source, names))
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    await finished.wait()
