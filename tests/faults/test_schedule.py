import asyncio
import datetime as dt
import logging
import signal
import time
from types import SimpleNamespace

import httpx
import pytest
from pydantic import SecretStr

from tests.support.fake_arxiv import Reply
from tests.support.programs import eventually, running
from tests.support.pull_requests import NAME
from tests.support.world import METHODS, errors, present, status, track_only, with_settings
from uptake.domain.errors import InputError
from uptake.pipeline import sync as syncing
from uptake.pipeline.scheduling import jobs
from uptake.pipeline.scheduling.schedule import due, sync_due
from uptake.pipeline.sync import SOURCES, locking, sync
from uptake.store.operating.sync_attempts import load_attempts, record_start

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def due_in(instance, **delay):
    return due(instance, dt.datetime.now(dt.UTC) + dt.timedelta(**delay))


def attempts(instance):
    with instance.engine.connect() as connection:
        return load_attempts(connection)


@pytest.mark.both_databases
def test_a_new_instance_reads_code_first_and_each_source_keeps_its_own_period(world):
    instance = world.instance
    assert due(instance) == {"code": [NAME], "threads": [NAME]}
    sync(instance, "code")
    assert list(due(instance)) == ["papers", "pulls", "threads"]
    sync(instance)
    assert due_in(instance, minutes=55) == {}
    assert list(due_in(instance, minutes=61)) == ["code"]
    with_token = with_settings(instance, github_token=SecretStr("a token"))
    assert list(due_in(with_token, minutes=61)) == ["code", "threads"]
    assert tuple(due_in(instance, hours=6)) == tuple(due_in(instance, days=-30)) == SOURCES
    track_only(instance, NAME, "acme/other")
    assert due(instance) == {"code": ["acme/other"], "threads": ["acme/other"]}


@on_sqlite
def test_only_the_repository_that_fails_is_retried_and_ever_later(world):
    instance = world.instance
    track_only(instance, NAME, "acme/gone")
    for minutes in (1, 2, 4):
        sync(instance, "code")
        assert "code" not in due_in(instance, minutes=minutes, seconds=-20)
        assert due_in(instance, minutes=minutes)["code"] == ["acme/gone"]
    with instance.engine.begin() as connection:
        for _ in range(100):
            record_start(connection, "code", ["acme/gone"])
    assert "acme/gone" in due_in(instance, hours=1)["code"]


@on_sqlite
def test_a_job_leaves_what_is_done_or_in_other_hands(world):
    instance = world.instance
    with locking(instance, "threads", []):
        assert not sync_due(instance.settings, "threads", [NAME])
    assert world.github.requests == []
    assert sync_due(instance.settings, "threads", [NAME])
    assert not sync_due(instance.settings, "threads", [NAME], resume=True)


@on_sqlite
def test_a_lasting_failure_is_logged_once(instance, caplog, monkeypatch):
    monkeypatch.setattr("uptake.pipeline.scheduling.schedule.FIRST_RETRY", dt.timedelta(0))
    track_only(instance, NAME, "acme/other")
    for _ in range(3):
        assert sync_due(instance.settings, "code", [NAME, "acme/other"])
    [said] = [each.message for each in caplog.records if each.levelno >= logging.WARNING]
    assert said.endswith("check UPTAKE_GIT_URL (and 1 more)")


@on_sqlite
def test_a_fault_of_our_own_in_one_source_is_recorded_and_stops_no_other(world, monkeypatch):
    monkeypatch.setitem(syncing._STEPS, "pulls", lambda *_: {}["bug"])
    assert sync(world.instance) == ["pulls: KeyError: 'bug'"]
    assert errors(world.instance) == {("pulls", NAME): "KeyError: 'bug'"}
    assert list(due_in(world.instance, minutes=1)) == ["pulls"]


@on_sqlite
def test_a_broken_catalog_shows_on_the_status_page(instance, tmp_path):
    (catalog := tmp_path / "catalog.toml").write_text("[broken")
    with pytest.raises(InputError):
        due(with_settings(instance, catalog=catalog))
    assert "catalog.toml" in status(instance).analysis_failure.error


@on_sqlite
def test_serve_syncs_beside_a_hanging_source_and_a_restart_repeats_nothing(world):
    instance = world.instance
    world.arxiv.faults.append(Reply(delay=60))
    with running(instance, "serve", "--port", "0") as server:
        address = server.address
        eventually(
            lambda: world.arxiv.requests and sum(e.ended for e in attempts(instance).values()) == 3
        )
        assert httpx.get(f"{address}/methods/gspo", timeout=60).status_code == 200
        server.send_signal(signal.SIGINT)
        server.wait(45)
        assert "Traceback" not in server.said
    assert present(instance) == METHODS
    assert list(due_in(instance, minutes=1)) == ["papers"]


@pytest.mark.both_databases
def test_a_job_that_hangs_is_ended_at_its_deadline_and_frees_its_lock(world, monkeypatch):
    instance, git = world.instance, world.git
    git.hangs = "/"
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + git.reached.is_set() * 12 * 3600)
    monkeypatch.setattr(jobs, "time", clock)

    assert not asyncio.run(jobs.run_job(instance, "code", [NAME]))

    assert errors(instance) == {("code", NAME): "It was ended at its deadline of 12 hours."}
    assert git.hung_up.wait(45)
    assert due_in(instance, minutes=1)["code"] == [NAME]
    git.hangs = None
    assert (sync(instance, "code"), errors(instance)) == ([], {})
