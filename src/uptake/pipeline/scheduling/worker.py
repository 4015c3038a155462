"""Run a worker of the queue, through any outage of the database."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from procrastinate import PsycopgConnector
from sqlalchemy.exc import ProgrammingError

from uptake.domain.errors import InputError
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import ErrorLog, one_line
from uptake.pipeline.scheduling.processes import start_logging
from uptake.pipeline.scheduling.worker_health import connection_name, require_queue
from uptake.pipeline.scheduling.worker_tasks import build_app, plan_now
from uptake.settings import Settings
from uptake.store.database import CONNECT_SECONDS, connect, open_database
from uptake.store.operating.job_queue import SILENT_SECONDS, connection_options
from uptake.store.revisions import NewerSchemaError

_RECONNECT_SECONDS = 2
_log = logging.getLogger(__name__)


@contextmanager
def unconnected_instance(settings: Settings) -> Iterator[Instance]:
    """For `run_worker`, which waits for the database and then migrates it."""
    engine = connect(settings.database)
    try:
        yield Instance(settings, engine)
    finally:
        engine.dispose()


def run_worker(instance: Instance, concurrency: int) -> None:
    """Until SIGINT or SIGTERM, which end running jobs at once; the schedule takes them up again."""
    require_queue(instance)
    start_logging()
    # They report a lost database with a traceback a second. We say it in one line.
    for name in ("procrastinate", "psycopg"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with suppress(asyncio.CancelledError):
        asyncio.run(_work(instance, concurrency))
    _log.info("The worker has stopped.")


async def _work(instance: Instance, concurrency: int) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, task.cancel)
    errors = ErrorLog(instance)
    loop.set_exception_handler(
        lambda _, about: errors.log(about.get("exception") or RuntimeError(about["message"]))
    )
    while True:
        try:
            _open(instance)
            await _work_while_connected(instance, concurrency)
            _log.warning("The worker lost its connection to the database, and will reconnect.")
        except (InputError, NewerSchemaError):
            # Waiting mends neither.
            raise
        except Exception as error:
            errors.log(error)
        if task.cancelling():
            return
        await asyncio.sleep(_RECONNECT_SECONDS)


def _open(instance: Instance) -> None:
    """Unlike the queue's pool, this fails at once and says why."""
    try:
        instance.engine.connect().close()
    except ProgrammingError as error:
        # The driver refuses an option in the URL.
        raise InputError(one_line(instance, error)) from None
    open_database(instance.settings.database).dispose()


async def _work_while_connected(instance: Instance, concurrency: int) -> None:
    options = connection_options(instance.engine, connection_name())
    connector = PsycopgConnector(kwargs=options, min_size=1, max_size=4, timeout=CONNECT_SECONDS)
    async with build_app(instance, connector).open_async() as app:
        await plan_now(app)
        _log.info("The worker is ready.")
        await app.run_worker_async(
            concurrency=concurrency,
            delete_jobs="always",
            install_signal_handlers=False,
            # Heartbeats stop during a shutdown, so a job left running would look stalled.
            shutdown_graceful_timeout=0,
            stalled_worker_timeout=SILENT_SECONDS,
        )
