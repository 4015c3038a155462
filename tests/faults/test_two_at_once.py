import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tests.support.doomed import hold
from tests.support.programs import eventually, forked
from tests.support.pull_requests import NAME
from tests.support.world import METHODS, findings, losses, present
from uptake.domain.progress import Progress
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.sync import sync_code
from uptake.pipeline.operating.locks import holding
from uptake.pipeline.sync import sync

CODE = f"the sync of code of {NAME}"


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


class BeforeWriting(Progress):
    """Acts when an analysis has computed its findings and not yet saved them."""

    def __init__(self, act):
        self.act = act

    def update(self, task, done, total=None):
        if (task, done) == ("Analysing", 2):
            self.act()


def test_two_syncs_at_once_find_what_one_does(world, tmp_path):
    world.move_on(0)
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(sync, [world.instance] * 2)) == [[], []]
    assert findings(world.instance) == world.clean_findings(tmp_path / "clean")


def test_a_second_sync_says_whom_it_waits_for_and_a_kill_frees_the_lock(world, tmp_path):
    holder = forked(hold, world.instance.settings, CODE, tmp_path / "held")
    eventually((tmp_path / "held").exists)
    waiting = replace(world.instance, progress=Notes())
    with ThreadPoolExecutor() as threads:
        try:
            second = threads.submit(sync, waiting, "code")
            [note] = eventually(lambda: waiting.progress.notes)
            assert note.startswith(f"Waiting for {CODE}, held by process {holder.pid} on ")
            assert sync(world.instance, "threads") == []
            assert (second.done(), present(world.instance)) == (False, set())
        finally:
            holder.kill()
        assert second.result(60) == []
    assert present(world.instance) == METHODS


def test_a_sync_that_will_not_wait_names_the_holder(world, uptake):
    with holding(world.instance, [CODE]):
        refused = uptake("sync", "code", "--no-wait")
    assert refused.status == 1
    assert f"Error: Not waiting for {CODE}, held by process {os.getpid()}" in refused.err


def test_a_slow_analysis_cannot_overwrite_a_later_one(world):
    instance, has_computed, may_write = world.instance, threading.Event(), threading.Event()
    slow = replace(
        instance, progress=BeforeWriting(lambda: (has_computed.set(), may_write.wait(60)))
    )
    later = replace(instance, progress=Notes())
    with ThreadPoolExecutor() as threads:
        first = threads.submit(analyze, slow)
        assert has_computed.wait(60)
        world.repository.commit(losses(*METHODS, "sapo"))
        sync_code(instance, {NAME: None})
        second = threads.submit(analyze, later)
        eventually(lambda: later.progress.notes or second.done())
        may_write.set()
        first.result(), second.result()
    assert present(instance) == {*METHODS, "sapo"}
