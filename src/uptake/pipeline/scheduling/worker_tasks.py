"""The queue's two tasks: one plans, by the schedule, and one syncs."""

import asyncio
from contextlib import suppress
from functools import partial

from procrastinate import App, BaseConnector, JobContext
from procrastinate.exceptions import AlreadyEnqueued, UniqueViolation
from procrastinate.jobs import Job, Status

from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import ErrorLog
from uptake.pipeline.operating.locks import IN_PARALLEL, RECOVERING, BusyError, holding
from uptake.pipeline.scheduling.jobs import run_job
from uptake.pipeline.scheduling.schedule import due
from uptake.store.operating.job_queue import SILENT_SECONDS

# A job may be what kills its workers. After this it is left to the schedule, which backs off.
_MAX_RECOVERIES = 2


def build_app(instance: Instance, connector: BaseConnector) -> App:
    """Jobs take no lock of the queue's, which would outlast a dead worker, but the sync's own."""
    app = App(connector=connector)
    errors = ErrorLog(instance)

    @app.periodic(cron="* * * * *")
    @app.task(name="plan", queueing_lock="plan", priority=1)
    async def plan(timestamp: int) -> None:
        with errors.caught():
            await _recover_stalled_jobs(app, instance)
            for source, names in (await asyncio.to_thread(due, instance)).items():
                for name in names if source in IN_PARALLEL else names[:1]:
                    # Even if it is running: a job whose end went unrecorded would block it for
                    # good. The twin of a live job finds the sync's lock taken, and ends.
                    with suppress(AlreadyEnqueued):
                        job = sync.configure(queueing_lock=f"{source} {name}")
                        await job.defer_async(source=source, framework=name)

    @app.task(name="sync", pass_context=True)
    async def sync(context: JobContext, source: str, framework: str) -> None:
        with errors.caught():
            names = {framework}
            if source not in IN_PARALLEL:
                # They share a quota, which one sync spends best.
                names.update((await asyncio.to_thread(due, instance)).get(source, ()))
            if await run_job(instance, source, sorted(names), resume=context.job.attempts > 0):
                await plan_now(app)

    return app


async def plan_now(app: App) -> None:
    with suppress(AlreadyEnqueued):
        await app.tasks["plan"].defer_async(timestamp=0)


async def _recover_stalled_jobs(app: App, instance: Instance) -> None:
    stalled = partial(app.job_manager.get_stalled_jobs, seconds_since_heartbeat=SILENT_SECONDS)
    if not list(await stalled()):
        return
    # Plans overlap, above all as workers start. The later one would retry a job that runs again.
    with suppress(BusyError), holding(instance, [RECOVERING], wait=False):
        for job in await stalled():
            await _recover(app, job)


async def _recover(app: App, job: Job) -> None:
    if job.attempts < _MAX_RECOVERIES:
        # The queue refuses a retry while the same job waits, which then does the work.
        with suppress(UniqueViolation):
            await app.job_manager.retry_job(job)
            return
    await app.job_manager.finish_job(job, Status.FAILED, delete_job=True)
