import pytest

from tests.support.pull_requests import BASE, LOSSES, loss, open_pull
from tests.support.repositories import Repository
from uptake.domain.pulls import HeadStatus
from uptake.pipeline.pulls.reading import MAX_FILES, HeadReader
from uptake.sources.git import Git
from uptake.sources.git_pulls import pull_heads


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "repo")
    repository.commit({LOSSES: BASE}, "Start")
    return repository


def reader_of(repository):
    return HeadReader(Git(repository.path / ".git"), repository.git("rev-parse", "main"))


def read(repository):
    heads = pull_heads(Git(repository.path / ".git"))
    return {each.number: each for each in reader_of(repository).read(heads)}


def values(head):
    return {each.option.value for each in head.options}


def test_what_a_head_merged_in_from_the_default_branch_is_not_its_own(repository):
    open_pull(repository, 7, {"trainer/a.py": loss("mine")}, "Add mine\n\narXiv:2601.00001")
    base = repository.commit({"trainer/b.py": loss("theirs")}, "Add theirs (#6)")
    repository.switch("work")
    repository.set_ref("refs/pull/7/head", repository.merge("main"))

    head = read(repository)[7]

    assert (head.base, head.files, head.commits) == (base, 1, 2)
    assert (head.subjects, head.cited) == (("Add mine",), ("2601.00001",))
    assert "mine" in values(head)
    assert "theirs" not in values(head)


def test_moved_code_adds_nothing_and_a_rename_counts_as_one_file(repository):
    moved = {LOSSES: None, "trainer/new\tlosses.py": BASE}
    open_pull(repository, 7, moved, "Move")
    open_pull(repository, 8, {**moved, "trainer/b.py": loss("mine")}, "Move and add")

    heads = read(repository)

    assert heads[7].options == ()
    assert (heads[8].files, heads[8].additions, heads[8].deletions) == (2, 6, 0)


def test_odd_heads_do_not_stop_the_others(repository):
    head = open_pull(repository, 1, {LOSSES: BASE + loss("mine")}, "Add")
    repository.set_ref("refs/pull/2/head", head)
    open_pull(repository, 3, {}, "Nothing")
    open_pull(repository, 4, {f"data/{n}": "" for n in range(MAX_FILES + 1)}, "Import")
    repository.set_ref("refs/pull/5/head", repository.git("commit-tree", "-m", "x", "main^{tree}"))
    open_pull(repository, 6, {"trainer/x.py": b"class \xff(:\0 loss"}, "Broken")
    repository.set_ref("refs/pull/7/merge", head)
    repository.set_ref("refs/pull/x/head", head)

    heads = read(repository)

    assert [each.status.value for each in heads.values()] == [
        *("read", "read", "read", "too_large", "unreadable", "read")
    ]
    assert values(heads[1]) == values(heads[2]) >= {"mine"}


def test_a_source_that_cannot_be_compared_makes_a_head_unreadable(repository):
    blob = repository.git("rev-parse", f"main:{LOSSES}")
    open_pull(repository, 7, {LOSSES: BASE + loss("mine")}, "Add")
    (repository.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()

    assert read(repository)[7].status is HeadStatus.UNREADABLE


def test_a_head_is_merged_by_its_number_or_its_commits(repository):
    squashed = open_pull(repository, 7, {"a": "a"}, "A")
    joined = open_pull(repository, 8, {"b": "b"}, "B")
    repository.merge("work", "Join")
    repository.commit({"a": "a"}, "A (#7)\n\nSee (#9)")

    reader = reader_of(repository)

    assert reader.is_merged(7, squashed)
    assert reader.is_merged(8, joined)
    assert not reader.is_merged(9, squashed)
