import os

import pytest

from tests.support.repositories import Repository
from uptake.domain.errors import LimitError
from uptake.sources import trees
from uptake.sources.git import Git
from uptake.sources.git_objects import MAX_FILE_BYTES, MISSING, TOO_LARGE
from uptake.sources.trees import checkout_tree, commit_trees, installed_tree


def git_of(repository):
    return Git(repository.path / ".git")


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_a_commit_has_the_recipes_as_it_pins_them(tmp_path):
    main, recipes = Repository(tmp_path / "main"), Repository(tmp_path / "recipes")
    pinned = recipes.commit({"dapo/main.py": "old"})
    recipes.commit({"dapo/main.py": "new"})
    main.pin("recipe", pinned)
    main.pin("third_party/other", "1" * 40)
    commit = main.commit({"pkg/a.py": "a"})
    with commit_trees(git_of(main), [git_of(recipes)]) as commits:
        tree = commits.at(commit)
        assert {path: tree.read(path) for path in tree.files} == {
            "pkg/a.py": b"a",
            "recipe/dapo/main.py": b"old",
        }


def test_a_file_that_cannot_be_had_is_noted_and_the_next_is_read(tmp_path):
    main = Repository(tmp_path / "main")
    commit = main.commit({"big.py": "x" * (MAX_FILE_BYTES + 1), "lost.py": "lost", "ok.py": ""})
    blob = main.git("rev-parse", "HEAD:lost.py")
    (main.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with commit_trees(git_of(main)) as commits:
        tree = commits.at(commit)
        contents = [tree.read(path) for path in ("big.py", "lost.py", "never.py", "ok.py")]
    assert contents == [None, None, None, b""]
    assert tree.unreadable == {"big.py": TOO_LARGE, "lost.py": MISSING}


def test_a_checkout_leaves_out_environments_and_never_waits_on_a_pipe(tmp_path):
    write(tmp_path, {"pkg/a.py": "a", "env/pyvenv.cfg": "", "env/lib/b.py": "", ".git/HEAD": ""})
    os.mkfifo(tmp_path / "pipe.py")
    tree = checkout_tree(tmp_path)
    assert {path: tree.read(path) for path in tree.files} == {"pkg/a.py": b"a", "pipe.py": None}


def test_an_installed_package_is_found_by_its_repositorys_paths(tmp_path):
    write(tmp_path, {"pkg/loss.py": "a", "other/loss.py": "b"})
    tree = installed_tree(tmp_path, ["pkg"])
    assert list(tree.files) == ["pkg/loss.py"]
    assert tree.locate("src/pkg/loss.py") == "pkg/loss.py"
    assert tree.locate("examples/loss.py") is None
    assert checkout_tree(tmp_path).locate("src/pkg/loss.py") is None


def test_a_folder_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(trees, "MAX_FILES", 1)
    write(tmp_path, {"a.py": "", "b.py": ""})
    with pytest.raises(LimitError, match="over 1 files"):
        checkout_tree(tmp_path)
