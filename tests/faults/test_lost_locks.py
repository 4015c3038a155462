"""A restart of PostgreSQL frees every lock, and tells no holder."""

from dataclasses import replace

import pytest
from sqlalchemy.exc import OperationalError

from tests.faults.test_two_at_once import BeforeWriting
from tests.support.pull_requests import NAME, rows
from tests.support.world import METHODS, errors, present, status
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.sync import sync_code
from uptake.pipeline.operating.backup import dump, restore
from uptake.pipeline.sync import sync
from uptake.store.tables.threads import ThreadRow

pytestmark = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def test_an_analysis_that_lost_its_lock_writes_only_that_it_failed(world, postgres):
    sync_code(world.instance, {NAME: None})
    with pytest.raises(OperationalError):
        analyze(replace(world.instance, progress=BeforeWriting(postgres.restart)))
    assert present(world.instance) == set()
    assert "Cannot use the PostgreSQL" in status(world.instance).analysis_failure.error
    analyze(world.instance)
    assert present(world.instance) == METHODS


def test_a_sync_that_lost_its_lock_does_not_write_over_a_restore(world, postgres, tmp_path):
    instance, github = world.instance, world.github
    sync(instance, "threads")
    dump(instance, tmp_path / "saved")
    for number in range(1, 251):
        github.repository(NAME).thread(number, f"Thread {number}", at=number * 3600)

    def restart_and_restore():
        postgres.restart()
        restore(instance, tmp_path / "saved", replace=True)

    github.before[len(github.requests) + 3] = restart_and_restore

    with pytest.raises(OperationalError):
        sync(instance, "threads")

    assert rows(instance, ThreadRow) == []
    assert "Cannot use the PostgreSQL" in errors(instance)["threads", NAME]
    assert (sync(instance, "threads"), len(rows(instance, ThreadRow))) == ([], 250)


def test_a_pause_is_kept_even_by_a_sync_that_lost_its_lock(world, postgres):
    world.github.secondary_limit(0, retry_after=1800)
    world.github.before[0] = postgres.restart
    with pytest.raises(OperationalError):
        sync(world.instance, "threads")

    [failure] = sync(world.instance, "threads")

    assert "rate limit is used up" in failure and len(world.github.requests) == 1
