"""Run a scheduled sync in a process of its own.

There it holds up no request or heartbeat, can be ended at once, and gives its memory back.
"""

import asyncio
import logging
import multiprocessing
import sys
import time
from collections.abc import Sequence

from uptake.domain.errors import UptakeError
from uptake.pipeline.instance import Instance
from uptake.pipeline.scheduling.processes import ctrl_c_held_back, exit_with_parent, start_logging
from uptake.pipeline.scheduling.schedule import record_stop, sync_due
from uptake.settings import Settings

# A job that hangs would keep its lock for good. A first harvest takes hours, and resumes if cut.
DEADLINE_HOURS = 12.0
_SYNCED, _NOT_SYNCED = 0, 3
_POLL_SECONDS = 0.1
_log = logging.getLogger(__name__)


async def run_job(
    instance: Instance, source: str, names: Sequence[str], resume: bool = False
) -> bool:
    """Returns whether it synced anything. Cancelling it kills the process, which loses nothing."""
    # Each process is forked from one that has done the imports and nothing else.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    process = context.Process(target=_sync, args=(instance.settings, source, names, resume))
    with ctrl_c_held_back():
        process.start()
    deadline = time.monotonic() + DEADLINE_HOURS * 3600
    try:
        while (status := process.exitcode) is None and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
    finally:
        process.kill()
        process.join()
    if status not in (_SYNCED, _NOT_SYNCED):
        late = f"It was ended at its deadline of {DEADLINE_HOURS:g} hours."
        message = late if status is None else f"Its process ended with status {status}."
        await asyncio.to_thread(record_stop, instance, source, names, message)
    return status == _SYNCED


def _sync(settings: Settings, source: str, names: Sequence[str], resume: bool) -> None:
    exit_with_parent()
    start_logging()
    try:
        has_synced = sync_due(settings, source, names, resume)
    except UptakeError as error:
        _log.error("%s", error)
        has_synced = False
    sys.exit(_SYNCED if has_synced else _NOT_SYNCED)
