import multiprocessing
import random
import signal
from concurrent.futures import as_completed

import pytest
from sqlalchemy import event

from tests.support.doomed import sync_until, sync_with_late_guard
from tests.support.programs import eventually, forked
from tests.support.world import METHODS, findings, losses, present, released_framework, track_only
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.sync import sync_code
from uptake.pipeline.sync import sync
from uptake.store.tables import findings as tables

ROUNDS, COMPARED = 5, (2, 5)
KILLED = ("code", "papers", "pulls", "threads")


def count_statements(instance):
    """How many the sync of each source takes, with its analysis."""
    statements, counts = [], {}
    event.listen(instance.engine, "after_cursor_execute", lambda *_: statements.append(1))
    for source in KILLED:
        statements.clear()
        assert sync(instance, source) == []
        counts[source] = len(statements)
    return counts


def test_after_20_kills_at_random_points_a_rerun_finds_what_a_clean_run_does(world, tmp_path):
    """Each run has news from its source, on top of whatever the kills before it left."""
    chance, instance = random.Random(8), world.instance
    assert sync(instance) == []
    world.move_on(0)
    lengths = count_statements(instance)
    # Each source is killed once in each fifth of its sync.
    fifths = {source: chance.sample(range(ROUNDS), ROUNDS) for source in KILLED}
    for number in range(1, ROUNDS + 1):
        world.move_on(number)
        for source in KILLED:
            point = int((fifths[source].pop() + chance.random()) / ROUNDS * 0.9 * lengths[source])
            process = forked(sync_until, instance.settings, source, point, chance.uniform(0, 0.005))
            process.join()
            assert process.exitcode == -signal.SIGKILL, (source, point)
        if number in COMPARED:
            assert sync(instance) == []
            assert findings(instance) == world.clean_findings(tmp_path / f"clean-{number}")
    assert len(present(instance)) == len(METHODS) + ROUNDS + 1


def test_a_kill_during_the_first_clone_takes_git_with_it(world):
    world.git.hangs = "/git-upload-pack"
    process = forked(sync_until, world.instance.settings, "code")
    assert world.git.reached.wait(60)
    process.kill()
    assert world.git.hung_up.wait(45)

    world.git.hangs = None
    assert sync(world.instance, "code") == []
    assert present(world.instance) == METHODS


def test_a_fetch_does_not_outlive_a_kill_that_comes_before_its_guard(world, tmp_path):
    world.git.hangs = "/"
    process = forked(sync_with_late_guard, world.instance.settings, tmp_path / "started")
    eventually((tmp_path / "started").exists)
    process.kill()
    assert not world.git.reached.wait(2)


def test_a_killed_reader_of_histories_is_an_ordinary_failure(instance, monkeypatch, caplog):
    names = [f"acme/trainer-{number}" for number in range(3)]
    for name in names:
        released_framework(instance, name)
    track_only(instance, *names)
    others = set(multiprocessing.active_children())

    def after_a_kill(jobs):
        for reader in set(multiprocessing.active_children()) - others:
            reader.kill()
        return as_completed(jobs)

    with monkeypatch.context() as patched:
        patched.setattr("uptake.pipeline.code.workers.as_completed", after_a_kill)
        failures = sync(instance, "code")

    assert failures and all("perhaps for lack of memory" in each for each in failures)
    assert "A fault in Uptake" not in caplog.text
    assert sync(instance, "code") == []
    assert [present(instance, name) for name in names] == [METHODS] * 3


@pytest.mark.both_databases
def test_at_every_step_of_an_analysis_readers_see_the_old_findings_or_the_new(world):
    instance, seen = world.instance, []
    models = (tables.FrameworkRow, tables.ImplementationRow, tables.ReleaseStateRow)
    sync(instance, "code")
    old = findings(instance, models)
    world.repository.commit(losses(*METHODS, "sapo"))
    world.repository.tag("v0.2.0")
    sync_code(instance, {"acme/trainer": None})

    def look(_connection, _cursor, statement, *_):
        if statement.startswith(("INSERT", "DELETE")):
            seen.append(findings(instance, models))

    event.listen(instance.engine, "after_cursor_execute", look)
    analyze(instance)

    new = findings(instance, models)
    assert all(old[table] != new[table] for table in old)
    assert len(seen) > 20
    assert [each for each in seen if each not in (old, new)] == []
