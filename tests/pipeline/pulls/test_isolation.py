"""One head never keeps the others from being read or judged."""

import errno
import shutil
import subprocess
import sys

import pytest

from tests.support.pull_requests import BASE, LOSSES, NAME, framework, loss, open_pull, rows
from tests.support.world import present, track_only
from uptake.domain.errors import SourceError
from uptake.matching.pulls import linking
from uptake.matching.pulls.isolation import judge_without_failing
from uptake.pipeline.pulls.reading import HeadReader
from uptake.pipeline.sync import sync
from uptake.sources import git, git_pulls
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow, PullHeadRow

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Others do not limit mapped memory")


@pytest.fixture
def repository(instance):
    track_only(instance)
    repository = framework(instance)
    open_pull(repository, 8, {LOSSES: BASE + loss("sapo")}, "Add SAPO")
    return repository


def open_wide_pull(repository, number, levels):
    """Each level has 12 entries, which are all the level below."""
    entry = f"100644 blob {repository.git('rev-parse', 'main:README.md')}"
    for _ in range(levels):
        listing = "".join(f"{entry}\t{'d' * 200}{index}\n" for index in range(12))
        made = subprocess.check_output(
            ["git", "mktree"], cwd=repository.path, input=listing, text=True
        )
        entry = f"040000 tree {made.strip()}"
    head = repository.git("commit-tree", made.strip(), "-p", "main", "-m", "Add data")
    repository.set_ref(f"refs/pull/{number}/head", head)


def statuses(instance):
    assert sync(instance, "pulls") == []
    return {each.number: each.status for each in rows(instance, PullHeadRow)}


def test_a_head_whose_listing_is_too_long_is_unreadable(instance, repository, monkeypatch):
    open_wide_pull(repository, 7, levels=3)
    for number in range(9, 30):
        repository.set_ref(f"refs/pull/{number}/head", "refs/pull/8/head")
    monkeypatch.setattr(git, "MAX_OUTPUT_BYTES", 1_000_000)

    assert statuses(instance) == {7: "unreadable", **dict.fromkeys(range(8, 30), "read")}
    assert {each.method for each in rows(instance, PullFindingRow)} == {"sapo"}
    assert [(each.read, each.unreadable) for each in rows(instance, PullCoverageRow)] == [(22, 1)]


def test_a_head_is_read_once_what_stopped_it_has_passed(instance, repository, monkeypatch):
    open_wide_pull(repository, 7, levels=1)
    with monkeypatch.context() as patch:
        patch.setattr(git, "MAX_OUTPUT_BYTES", 2000)
        assert statuses(instance) == {7: "unreadable", 8: "read"}
    assert statuses(instance) == {7: "read", 8: "read"}


@on_sqlite
def test_a_statement_that_was_skipped_before_does_not_hide_a_head(instance, repository):
    deep = f"\n\ndef policy_loss():\n    return {'(' * 300}1{')' * 300}\n"
    repository.commit({LOSSES: BASE + deep}, "Nest", "2026-01-20")
    open_pull(repository, 6, {LOSSES: BASE + deep + loss("cispo")}, "Add CISPO")
    open_pull(repository, 7, {"trainer/new.py": deep + loss("gmpo")}, "Add GMPO")

    assert statuses(instance) == {6: "read", 7: "unreadable", 8: "read"}
    assert {each.method for each in rows(instance, PullFindingRow)} == {"cispo", "sapo"}


@on_linux
@on_sqlite
def test_git_runs_out_of_its_own_memory_on_an_endless_head(
    instance, repository, monkeypatch, caplog
):
    open_wide_pull(repository, 7, levels=9)
    monkeypatch.setattr(git_pulls, "_MAX_MEMORY_BYTES", 50_000_000)

    assert statuses(instance) == {7: "unreadable", 8: "read"}
    assert "out of memory" in caplog.text.lower()


@on_sqlite
def test_a_head_that_lacks_a_tree_or_has_a_source_past_a_limit_is_unreadable(instance, repository):
    open_pull(repository, 6, {"trainer/a.py": '@register_loss("a")\n' * 5001}, "Add")
    head = open_pull(repository, 7, {"lost/a.py": "a = 1\n"}, "Add")
    tree = repository.git("rev-parse", f"{head}:lost")
    (repository.path / ".git" / "objects" / tree[:2] / tree[2:]).unlink()

    assert statuses(instance) == {6: "unreadable", 7: "unreadable", 8: "read"}


@on_sqlite
def test_no_head_is_blamed_for_a_full_disk_or_a_lost_directory(repository, monkeypatch):
    directory = git.Git(repository.path / ".git")
    reader, heads = HeadReader(directory, repository.head), git_pulls.pull_heads(directory)

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(git_pulls, "read_edits", full)
        reader.read(heads)
    shutil.rmtree(directory.directory)
    with pytest.raises(SourceError, match="not a git repository"):
        reader.read(heads)


def test_a_head_that_cannot_be_judged_is_logged_and_left_out(
    instance, repository, monkeypatch, caplog
):
    open_pull(repository, 7, {LOSSES: BASE + loss("gspo")}, "Add GSPO")
    repository.commit({"trainer/a.py": loss("cispo")}, date="2026-03-01")
    resolve = linking.resolve

    def failing(codebases, knowledge):
        if any(each.main.commits[-1].pull_request == 7 for each in codebases):
            raise OverflowError("out of range")
        return resolve(codebases, knowledge)

    monkeypatch.setattr(linking, "resolve", failing)

    assert sync(instance, "pulls") == []
    assert present(instance) == {"cispo"}
    assert [each.number for each in rows(instance, PullFindingRow)] == [8]
    assert f"{NAME}: pull request 7 was not judged: OverflowError" in caplog.text


def test_of_heads_that_fail_only_together_the_later_is_left_out():
    def judge(heads):
        if 3 in heads or {1, 6} <= set(heads):
            raise ValueError
        return list(heads)

    left_out = []
    kept = judge_without_failing(judge, range(8), lambda head, _: left_out.append(head))

    assert (kept, left_out) == ([0, 1, 2, 4, 5, 7], [3, 6])


def test_an_error_that_needs_no_head_is_raised():
    with pytest.raises(ZeroDivisionError):
        judge_without_failing(lambda _: 1 / 0, [1, 2], pytest.fail)
