import datetime as dt
from dataclasses import replace

import pytest

from tests.support.papers import make_paper, write_snapshot
from tests.support.pull_requests import BASE, LOSSES, NAME, framework, loss, open_pull, rows
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.frameworks import remove_framework, tracked_frameworks
from uptake.pipeline.imports import import_papers
from uptake.pipeline.papers.wanted import wanted_papers
from uptake.pipeline.pulls import sync as pulls
from uptake.pipeline.sync import sync
from uptake.pipeline.tracked import find_framework
from uptake.queries.snapshot import Reader
from uptake.queries.thread.proposals import proposals_of
from uptake.store.tables.findings import MethodRow
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow, PullHeadRow

CISPO = {LOSSES: BASE + loss("cispo")}


class Tasks:
    def __init__(self):
        self.totals = {}

    def update(self, task, done, total=None):
        self.totals[task.removeprefix(f"{NAME}: ")] = total


def sync_pulls(instance):
    tasks = Tasks()
    assert sync(replace(instance, progress=tasks), "pulls", NAME) == []
    return tasks.totals


def snapshot_of(directory):
    return {path: path.stat().st_mtime_ns for path in directory.rglob("*")}


def test_finds_a_head_with_its_size_and_age_and_writes_nothing_in_place(instance):
    repository = framework(instance)
    head = open_pull(repository, 7, CISPO, "Add CISPO")
    open_pull(repository, 8, {"README.md": "# Trainer!\n"}, "Fix a typo")
    default = repository.commit({"notes.txt": "x"}, date="2026-03-01")
    before = snapshot_of(repository.path)

    sync_pulls(instance)

    (found,) = rows(instance, PullFindingRow)
    assert (found.method, found.number, found.state, found.head) == ("cispo", 7, "unmerged", head)
    assert (found.files, found.additions, found.deletions, found.commits) == (1, 6, 0, 1)
    assert (found.started, found.title, found.path) == (dt.date(2026, 2, 1), "Add CISPO", LOSSES)
    assert "cispo" in CISPO[LOSSES].split("\n")[found.line - 1]
    assert (found.mergeability, found.conflicts, found.tried_against) == ("clean", 0, default)
    (coverage,) = rows(instance, PullCoverageRow)
    assert (coverage.heads, coverage.read, coverage.as_of) == (2, 2, dt.date(2026, 3, 1))
    assert snapshot_of(repository.path) == before


@pytest.mark.both_databases
def test_later_runs_read_and_try_only_what_changed(instance):
    repository = framework(instance)
    open_pull(repository, 7, CISPO, "Add CISPO")
    open_pull(repository, 8, {"a.txt": "a"}, "Add a note")
    assert sync_pulls(instance)["pull requests"] == 2
    assert not {"pull requests", "trial merges", "Analysing"} & sync_pulls(instance).keys()

    open_pull(repository, 8, {"a.txt": "b"}, "Add another note")
    tasks = sync_pulls(instance)
    assert tasks["pull requests"] == 1
    assert "trial merges" not in tasks

    repository.commit({LOSSES: BASE + loss("other")}, date="2026-03-01")
    assert "pull requests" not in sync_pulls(instance)
    analyze(instance)
    (found,) = rows(instance, PullFindingRow)
    assert (found.mergeability, found.conflicts) == ("conflicts", 1)
    assert found.conflicting_paths == [LOSSES]

    repository.set_ref("refs/pull/7/head", None)
    sync_pulls(instance)
    assert rows(instance, PullFindingRow) == []


def test_a_reader_sees_a_trial_that_no_analysis_follows(instance):
    repository = framework(instance)
    open_pull(repository, 7, CISPO, "Add CISPO")
    sync_pulls(instance)
    repository.commit({LOSSES: BASE + loss("other")}, date="2026-03-01")
    assert sync(instance, "code", NAME) == []
    reader = Reader(instance.engine)

    def conflicting_paths():
        with reader.open() as snapshot:
            return proposals_of(snapshot, "cispo", NAME)[0].code.conflicting_paths

    assert conflicting_paths() == []
    assert pulls.sync_pulls(instance, [find_framework(tracked_frameworks(instance), NAME)]) == []
    assert conflicting_paths() == [LOSSES]


def test_a_missing_blob_is_not_known_and_never_clean(instance):
    repository = framework(instance)
    head = open_pull(repository, 7, {**CISPO, "curve.png": b"\0big"}, "Add CISPO")
    blob = repository.git("rev-parse", f"{head}:curve.png")
    (repository.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()

    sync_pulls(instance)

    (found,) = rows(instance, PullFindingRow)
    assert (found.mergeability, found.conflicts, found.additions) == ("unknown", None, None)
    assert "missing" in found.merge_problem


@pytest.mark.parametrize(
    ("files", "message", "states"),
    [
        (CISPO, "Add CISPO (#7)", []),
        (CISPO, "Add CISPO (#9)", ["merged"]),
        ({"trainer/cispo.py": "class CISPOTrainer(Trainer):\n    pass\n"}, "Add", ["superseded"]),
    ],
)
def test_a_head_whose_method_has_landed_is_not_unmerged(instance, files, message, states):
    repository = framework(instance)
    open_pull(repository, 7, CISPO, "Add CISPO")
    sync_pulls(instance)
    repository.commit(files, message, "2026-03-01")

    assert sync(instance, "code", NAME) == []

    assert [each.state for each in rows(instance, PullFindingRow)] == states


def test_of_stacked_heads_only_the_first_is_credited_with_what_landed(instance):
    repository = framework(instance)
    first = open_pull(repository, 7, CISPO, "Add CISPO")
    open_pull(repository, 8, {"a.txt": "a"}, "Add a note", at=first)
    repository.commit(CISPO, "Add CISPO", "2026-03-01")

    sync_pulls(instance)

    assert [(each.number, each.state) for each in rows(instance, PullFindingRow)] == [(7, "merged")]


def test_our_own_clone_fetches_heads_and_follows_a_force_push(instance):
    repository = framework(instance)
    open_pull(repository, 7, CISPO, "Add CISPO")
    settings = instance.settings.model_copy(
        update={"git_url": f"file://{instance.settings.git_url}"}
    )
    cloning = replace(instance, settings=settings)
    sync_pulls(cloning)
    head = open_pull(repository, 7, {LOSSES: BASE + loss("gspo")}, "Add GSPO instead")

    sync_pulls(cloning)

    (found,) = rows(instance, PullFindingRow)
    assert (found.method, found.head, found.mergeability) == ("gspo", head, "clean")


@pytest.mark.both_databases
def test_a_paper_that_only_a_head_cites_is_wanted_and_gets_a_method_with_no_git(instance, tmp_path):
    repository = framework(instance)
    files = {LOSSES: BASE + loss("zorpo", "https://arxiv.org/abs/2412.01234")}
    open_pull(repository, 7, files, "Add ZORPO")
    sync_pulls(instance)
    assert "2412.01234" in wanted_papers(instance)
    repository.path.rename(tmp_path / "gone")
    paper = make_paper(
        "2412.01234",
        "ZORPO: Zero-Order Relative Policy Optimization",
        "We propose Zero-Order Relative Policy Optimization (ZORPO), a new reinforcement learning "
        "algorithm for large language models that replaces the clipped objective of GRPO.",
        submitted=dt.date(2024, 12, 2),
    )

    import_papers(instance, write_snapshot(tmp_path / "papers.jsonl", [paper]))

    (found,) = rows(instance, PullFindingRow)
    methods = {each.slug: each.arxiv_id for each in rows(instance, MethodRow)}
    assert methods[found.method] == "2412.01234"
    assert (found.mergeability, found.tried_against) == ("unknown", None)


@pytest.mark.both_databases
def test_a_failure_keeps_the_facts_and_removing_the_framework_forgets_them(instance, tmp_path):
    repository = framework(instance)
    open_pull(repository, 7, CISPO, "Add CISPO")
    sync_pulls(instance)
    repository.path.rename(tmp_path / "gone")

    (failure,) = sync(instance, "pulls", NAME)

    assert "not a git directory" in failure
    assert len(rows(instance, PullFindingRow)) == 1
    remove_framework(instance, NAME)
    assert rows(instance, PullHeadRow) == rows(instance, PullCoverageRow) == []
    assert rows(instance, PullFindingRow) == []
