"""The commands of docker-compose.yml as plain processes, on PostgreSQL."""

import asyncio
import os
import signal
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import yaml
from procrastinate import PsycopgConnector
from procrastinate.testing import InMemoryConnector
from sqlalchemy import text

from tests.support.programs import eventually, running
from tests.support.pull_requests import NAME, rows
from tests.support.world import METHODS, errors, findings, losses, present, status, with_settings
from uptake.pipeline.scheduling.worker_tasks import build_app
from uptake.pipeline.sync import SOURCES, sync
from uptake.store.tables.threads import ThreadRow

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())[
    "services"
]
WORKER = SERVICES["worker"]["command"][1:]
HEALTH_CHECK = SERVICES["worker"]["healthcheck"]["test"][2:]
WEB = [*SERVICES["web"]["command"][1:], "--host", "127.0.0.1", "--port", "0"]
LOCK_HOLDERS = """SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND datname = current_database()"""
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def execute(instance, statement):
    with instance.engine.begin() as connection:
        result = connection.execute(text(statement))
        return result.all() if result.returns_rows else None


def is_idle(instance):
    [(ended,)] = execute(instance, "SELECT count(*) FROM sync_attempts WHERE failures = 0")
    return ended == len(SOURCES) and not execute(instance, "SELECT id FROM procrastinate_jobs")


def next_minute(instance):
    """What the clock would queue."""
    job = "(queue_name, task_name, args) VALUES ('default', 'plan', '{\"timestamp\": 0}')"
    execute(instance, f"INSERT INTO procrastinate_jobs {job}")


def plan(instance, at_once=1):
    """Runs the plan here, with no worker to take up what it queues."""

    async def run():
        connector = PsycopgConnector(conninfo=instance.settings.database)
        async with build_app(instance, connector).open_async() as app:
            await asyncio.gather(*(app.tasks["plan"](timestamp=0) for _ in range(at_once)))

    asyncio.run(run())


def test_compose_has_no_default_password_and_no_root():
    assert SERVICES["db"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")
    assert SERVICES["db"]["user"] == "postgres"
    assert "\nUSER 10001\n" in (Path(__file__).parents[2] / "Dockerfile").read_text()


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_worker_on_sqlite_says_what_to_do(uptake):
    refused = uptake("worker")
    assert refused.status == 2
    assert "needs PostgreSQL" in refused.err and "uptake serve" in refused.err


@on_postgresql
def test_web_and_two_workers_sync_everything_once_and_outlast_a_restart(
    world, uptake, postgres, tmp_path
):
    instance = world.instance
    world.move_on(0)
    assert uptake(*SERVICES["migrate"]["command"][1:]).status == 0
    assert uptake(*HEALTH_CHECK).status == 1
    with ExitStack() as stack:
        web, *workers = (stack.enter_context(running(instance, *c)) for c in (WEB, WORKER, WORKER))
        site = stack.enter_context(httpx.Client(base_url=web.address, timeout=30))
        eventually(lambda: is_idle(instance) and status(instance).queue.workers == 2)
        assert sum(each.said.count(" Synced ") for each in workers) == len(SOURCES)
        assert findings(instance) == world.clean_findings(tmp_path / "clean")
        assert "uptake_workers 2.0" in site.get("/metrics").text
        assert uptake(*HEALTH_CHECK).status == 0

        postgres.stop()
        assert site.get("/healthz").status_code == 503
        postgres.start()
        assert site.get("/methods/gspo").status_code == 200
        world.repository.commit(losses(*METHODS, "sapo"))
        execute(instance, "DELETE FROM sync_attempts WHERE source = 'code'")
        next_minute(instance)
        eventually(lambda: "sapo" in present(instance))

        for worker in workers:
            worker.terminate()
        assert [worker.wait(30) for worker in workers] == [0, 0]
        assert ["Traceback" in each.said for each in (web, *workers)] == [False] * 3


@on_postgresql
def test_a_job_outlives_its_worker_and_a_worker_its_job(world):
    instance, git = world.instance, world.git
    sync(instance)
    world.repository.commit(losses(*METHODS, "sapo"))
    execute(instance, "DELETE FROM sync_attempts WHERE source = 'code'")
    git.hangs = "/"
    # With a free slot, the clock's plan may queue a twin of the job that we follow.
    one_job_at_a_time = [*WORKER, "--concurrency", "1"]
    with running(instance, *one_job_at_a_time) as first:
        assert git.reached.wait(60)
        first.kill()
        assert git.hung_up.wait(45)
    [(job,)] = execute(instance, "SELECT id FROM procrastinate_jobs WHERE task_name = 'sync'")
    execute(instance, "UPDATE procrastinate_workers SET last_heartbeat = now() - interval '61 s'")
    git.reached.clear()

    with running(instance, *one_job_at_a_time) as second:
        assert git.reached.wait(60)
        query = f"SELECT status, attempts FROM procrastinate_jobs WHERE id = {job}"
        assert execute(instance, query) == [("doing", 1)]
        # As when the machine runs out of memory. The lock names the job's process.
        [(holder,)] = execute(instance, LOCK_HOLDERS)
        os.kill(int(holder.split()[1]), signal.SIGKILL)
        eventually(lambda: "status -9" in errors(instance).get(("code", NAME), ""))

        git.hangs = None
        execute(instance, "UPDATE sync_attempts SET at = at - interval '2 minutes'")
        next_minute(instance)
        eventually(lambda: is_idle(instance))
        assert (present(instance), errors(instance)) == ({*METHODS, "sapo"}, {})
        assert second.poll() is None


@on_postgresql
def test_a_stalled_job_whose_twin_waits_blocks_nothing_and_sigterm_does_not_wait(world):
    instance = world.instance
    sync(instance)
    execute(instance, "DELETE FROM sync_attempts WHERE source = 'code'")
    columns = "(queue_name, task_name, queueing_lock, args, status, scheduled_at)"
    job = f"""'default', 'sync', 'code {NAME}', '{{"source": "code", "framework": "{NAME}"}}'"""
    twins = f"({job}, 'doing', NULL), ({job}, 'todo', now() + interval '1 hour')"
    execute(instance, f"INSERT INTO procrastinate_jobs {columns} VALUES {twins}")
    world.git.hangs = "/"
    with running(instance, *WORKER) as worker:
        eventually(lambda: status(instance).queue.running == 0)
        execute(instance, "UPDATE procrastinate_jobs SET scheduled_at = NULL")
        next_minute(instance)
        assert world.git.reached.wait(60)
        worker.terminate()
        assert (worker.wait(20), world.git.hung_up.wait(45)) == (0, True)
    assert (status(instance).queue.workers, status(instance).queue.running) == (0, 0)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_the_plan_is_made_every_minute(instance):
    periodic = build_app(instance, InMemoryConnector()).periodic_registry.periodic_tasks
    assert [(each.task.name, each.cron) for each in periodic.values()] == [("plan", "* * * * *")]


@on_postgresql
@pytest.mark.parametrize("at_once", [1, 3])
def test_a_stalled_job_is_recovered_twice_and_then_given_up(world, caplog, at_once):
    sync(world.instance)
    jobs = ", ".join(f"({90 + n}, 'default', 'sync', 'doing', {n})" for n in range(3))
    columns = "(id, queue_name, task_name, status, attempts)"
    execute(world.instance, f"INSERT INTO procrastinate_jobs {columns} VALUES {jobs}")

    plan(world.instance, at_once)

    left = execute(world.instance, "SELECT id, status, attempts FROM procrastinate_jobs ORDER BY 1")
    assert (left, caplog.messages) == ([(90, "todo", 1), (91, "todo", 2)], [])


@on_postgresql
def test_a_job_that_a_live_worker_never_closed_does_not_stop_its_source(world):
    instance = world.instance
    sync(instance)
    execute(instance, "DELETE FROM sync_attempts WHERE source = 'code'")
    [(worker,)] = execute(instance, "INSERT INTO procrastinate_workers DEFAULT VALUES RETURNING id")
    plan(instance)
    execute(instance, f"UPDATE procrastinate_jobs SET status = 'doing', worker_id = {worker}")

    plan(instance)

    jobs = execute(instance, "SELECT status, queueing_lock FROM procrastinate_jobs ORDER BY id")
    assert jobs == [("doing", f"code {NAME}"), ("todo", f"code {NAME}")]


@on_postgresql
def test_a_worker_waits_for_a_database_that_is_down_and_then_migrates_it(
    world, postgres, new_postgres_url
):
    new = with_settings(world.instance, database_url=new_postgres_url(migrated=False))
    postgres.stop()
    with running(new, *WORKER) as worker, running(new, *WORKER) as stopped:
        for each in (worker, stopped):
            each.await_saying("Cannot use the PostgreSQL database")
        stopped.terminate()
        assert stopped.wait(30) == 0
        postgres.start()
        worker.await_saying("The worker is ready")
        worker.terminate()
        assert (worker.wait(30), "Traceback" in worker.said) == (0, False)


@on_postgresql
def test_a_worker_ends_where_waiting_would_not_help(instance, database_url):
    execute(instance, "UPDATE alembic_version SET version_num = '9999'")
    for url, exit_status, reason in [
        ("no address", 2, "must look like"),
        (f"{database_url}?colour=blue", 2, 'invalid connection option "colour"'),
        (database_url, 1, "newer than this program"),
    ]:
        with running(with_settings(instance, database_url=url), *WORKER) as worker:
            assert worker.wait(60) == exit_status
            [line] = worker.said.splitlines()
            assert line.startswith("Error: ") and reason in line


@on_postgresql
def test_a_job_that_a_restart_of_postgresql_cuts_short_is_finished(world, postgres, tmp_path):
    instance, github = world.instance, world.github
    sync(instance)
    for number in range(1, 251):
        github.repository(NAME).thread(number, f"Please support GSPO {number}", at=number * 3600)
    execute(instance, "DELETE FROM sync_attempts WHERE source = 'threads'")
    is_down, saved = threading.Event(), []

    def stop_the_database():
        saved.extend(rows(instance, ThreadRow))
        postgres.stop()
        is_down.set()

    github.before[len(github.requests) + 3] = stop_the_database

    with running(instance, *WORKER) as worker:
        assert is_down.wait(60)
        postgres.start()
        assert 0 < len(saved) < 250

        def has_finished():
            # Minutes pass: the retry falls due.
            execute(instance, "UPDATE sync_attempts SET at = at - interval '2 min' WHERE NOT ended")
            next_minute(instance)
            return " Synced threads" in worker.said

        eventually(has_finished)
        assert (worker.poll(), "Traceback" in worker.said) == (None, False)
    assert (len(rows(instance, ThreadRow)), errors(instance)) == (250, {})
    assert findings(instance) == world.clean_findings(tmp_path / "clean")
