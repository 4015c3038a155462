"""A restore, or the removal of a framework, while other work is under way."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.faults.test_two_at_once import CODE, BeforeWriting, Notes
from tests.support.papers import make_paper, write_snapshot
from tests.support.pauses import let_pass
from tests.support.programs import eventually
from tests.support.pull_requests import NAME, rows
from tests.support.world import METHODS, losses, present, status, track_only, with_settings
from uptake.domain.errors import InputError
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.frameworks import add_framework, remove_framework
from uptake.pipeline.imports import import_papers
from uptake.pipeline.operating.backup import dump, restore
from uptake.pipeline.operating.exclusion import working_alone
from uptake.pipeline.operating.locks import IMPORTING, BusyError, holding
from uptake.pipeline.scheduling.schedule import due
from uptake.pipeline.sync import SOURCES, sync
from uptake.store.ledger.decisions import choose_framework
from uptake.store.tables.operations import SyncAttemptRow
from uptake.store.tables.threads import ThreadRow

PULLS = f"the sync of pulls of {NAME}"
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def threads():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def saved(world, tmp_path):
    sync(world.instance, "code")
    sync(world.instance, "threads")
    dump(world.instance, tmp_path / "saved")
    return tmp_path / "saved"


def start_waiting(threads, function, instance, *arguments, **options):
    """Its future and its first note, once it has said for whom it waits."""
    progress = Notes()
    future = threads.submit(function, replace(instance, progress=progress), *arguments, **options)
    eventually(lambda: progress.notes or future.done())
    assert not future.done(), future.result()
    return future, progress.notes[0]


def test_a_restore_waits_for_a_sync_and_the_next_one_misses_nothing(world, saved, threads):
    instance, github, started = world.instance, world.github, []
    for number in range(1, 251):
        github.repository(NAME).thread(number, f"Thread {number}", at=number * 3600)
    github.before[len(github.requests) + 3] = lambda: started.extend(
        start_waiting(threads, restore, instance, saved, replace=True)
    )

    assert sync(instance, "threads") == []

    restoring, note = started
    assert note.startswith(f"Waiting for the sync of threads, held by process {os.getpid()} ")
    assert restoring.result(60) and rows(instance, ThreadRow) == []
    assert (sync(instance, "threads"), len(rows(instance, ThreadRow))) == ([], 250)


def test_a_restore_waits_for_an_analysis(world, saved, threads):
    instance, started = world.instance, []
    world.repository.commit(losses(*METHODS, "sapo"))
    sync(instance, "code")

    def begin_restore():
        started.extend(start_waiting(threads, restore, instance, saved, replace=True))

    analyze(replace(instance, progress=BeforeWriting(begin_restore)))

    assert started[1].startswith("Waiting for the analysis") and started[0].result(60)
    assert present(instance) == METHODS


def test_a_sync_of_pulls_can_take_its_further_locks_while_a_restore_waits(world, saved, threads):
    with holding(world.instance, [PULLS]):
        restoring, note = start_waiting(threads, restore, world.instance, saved, replace=True)
        with holding(world.instance, [CODE, "the analysis"], wait=False):
            assert note.startswith(f"Waiting for {PULLS}")
    assert restoring.result(60)


def test_nothing_begins_during_a_restore(world, threads):
    with working_alone(world.instance):
        for source in SOURCES:
            with pytest.raises(BusyError):
                sync(world.instance, source, wait=False)
        adding, _ = start_waiting(threads, add_framework, world.instance, "acme/other")
    assert adding.result(60).name == "acme/other"


@on_sqlite
def test_an_import_and_a_restore_take_turns(world, saved, threads, tmp_path):
    papers = write_snapshot(tmp_path / "papers.jsonl", [make_paper()])
    with holding(world.instance, [IMPORTING]):
        restoring, note = start_waiting(threads, restore, world.instance, saved, replace=True)
        importing, same_note = start_waiting(threads, import_papers, world.instance, papers)
    assert note == same_note and note.startswith("Waiting for the import of papers")
    assert restoring.result(60) and importing.result(60).stored == 1


def test_a_restore_keeps_the_pause_that_a_service_asked_for(world, saved):
    instance, github = world.instance, world.github
    github.secondary_limit(len(github.requests), retry_after=1800)
    sync(instance, "threads")
    asked = len(github.requests)

    restore(instance, saved, replace=True)

    [failure] = sync(instance, "threads")
    assert "rate limit is used up" in failure and len(github.requests) == asked
    let_pass(instance.engine, minutes=31)
    assert sync(instance, "threads") == []


@on_sqlite
def test_neither_a_refusal_nor_a_broken_catalog_holds_up_a_restore(world, saved, tmp_path):
    with holding(world.instance, [CODE]), pytest.raises(InputError, match="--replace"):
        restore(world.instance, saved)
    (catalog := tmp_path / "catalog.toml").write_text("[broken")
    assert restore(with_settings(world.instance, catalog=catalog), saved, replace=True)


def test_a_removed_framework_leaves_no_alarm_and_is_due_once_it_is_back(world):
    instance = world.instance
    track_only(instance, NAME, "acme/gone")
    sync(instance)
    assert status(instance).stale

    remove_framework(instance, "acme/gone")

    assert {each.scope for each in status(instance).sources} == {"", NAME}
    assert not status(instance).stale
    remove_framework(instance, NAME)
    add_framework(instance, NAME)
    assert due(instance) == {"code": [NAME], "threads": [NAME]}


def test_a_removal_waits_for_a_sync_and_a_sync_that_waited_leaves_the_removed(world, threads):
    instance = world.instance
    with holding(instance, [CODE]):
        removing, note = start_waiting(threads, remove_framework, instance, NAME)
    assert note.startswith(f"Waiting for {CODE}") and removing.result(60)

    track_only(instance, NAME)
    with holding(instance, [CODE]):
        syncing, _ = start_waiting(threads, sync, instance, "code")
        with instance.engine.begin() as connection:
            choose_framework(connection, NAME, tracked=False)
    assert (syncing.result(60), rows(instance, SyncAttemptRow)) == ([], [])
