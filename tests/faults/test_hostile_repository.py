import subprocess

import pytest

from tests.support.pull_requests import LOSSES, NAME, loss, open_pull, rows
from tests.support.world import METHODS, losses, present, released_framework, sync_git, track_only
from uptake.options.nesting import source_too_deep
from uptake.pipeline.sync import sync
from uptake.sources import git
from uptake.store.tables.code import CommitRow
from uptake.store.tables.findings import (
    FrameworkRow,
    ImplementationRow,
    ReleaseRow,
    ReleaseStateRow,
)

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
DEEP = 20_000
NESTED_SOURCES = {
    "brackets": "class GRPOConfig:\n    loss_type: str = " + "[" * DEEP + "]" * DEEP + "\n",
    "calls": "def policy_loss(advantages):\n    return " + "f(" * DEEP + ")" * DEEP + "\n",
    "types": "LossType = " + "Literal[" * DEEP + '"grpo"' + "]" * DEEP + "\n",
    "classes": "".join(f"{' ' * n}class LossConfig{n}:\n" for n in range(1200))
    + " " * 1200
    + "kl = 1\n",
}


@pytest.fixture
def repository(instance):
    track_only(instance, NAME)
    return released_framework(instance)


def unread(instance):
    return {each["path"]: each["reason"] for each in rows(instance, FrameworkRow)[0].unread_files}


def test_paths_tags_and_messages_never_reach_git_as_arguments(world, monkeypatch):
    repository, commands, start = world.repository, [], subprocess.Popen
    paths = ["--output=EVIL.py", ":(glob)EVIL*.py", "a\nHEAD:EVIL.py", "$(touch EVIL); 'x'.py"]
    paths += ["EVIL\udcff\t.py", "EVIL\u2028 missing.py"]
    message = f"--exec=EVIL Fix GSPO\n\n:100644 100644 {'0' * 40} {'1' * 40} M\n\x1b[2J"
    repository.commit(dict.fromkeys(paths, loss("sapo")), "--upload-pack=EVIL")
    repository.commit(dict.fromkeys(paths, loss("sapo").replace("return ", "return -")), message)
    for tag in ("--output=EVIL-v1.0.0", "v0.1.0\u00a01700000000", "EVIL;v2.0.0$(x)"):
        repository.set_ref(f"refs/tags/{tag}", repository.head)
    open_pull(repository, 7, {"--EVIL.py": loss("dppo")}, "--EVIL")

    def recording(command, **options):
        commands.append(" ".join(command))
        return start(command, **options)

    monkeypatch.setattr(subprocess, "Popen", recording)
    sync_git(world.instance)

    assert len(commands) > 10
    assert [command for command in commands if "EVIL" in command] == []
    assert present(world.instance) == {*METHODS, "sapo"}
    assert len(rows(world.instance, CommitRow)) == 4
    first = {each.tag: each.commit for each in rows(world.instance, ReleaseRow)}["v0.1.0"]
    assert first == rows(world.instance, ImplementationRow)[0].commit != repository.head


@on_sqlite
def test_nothing_in_a_repository_or_its_configuration_is_run(instance, repository, tmp_path):
    trap, sprung = tmp_path / "trap", tmp_path / "sprung"
    trap.write_text(f"#!/bin/sh\ntouch {sprung}\n")
    trap.chmod(0o755)
    python = f"open({str(sprung)!r}, 'w')\nadvantage = 1\n"
    repository.commit(
        {
            ".gitattributes": "* diff=trap merge=trap filter=trap\n",
            "setup.py": python,
            "trainer/__init__.py": python,
            "trainer/defaults.yaml": f"policy_loss: !!python/object/apply:os.system [{trap}]\n",
            "examples/grpo.sh": f"python -m trainer loss_mode=$({trap}) adv_estimator=`{trap}`\n",
        }
    )
    open_pull(repository, 7, losses(*METHODS, "sapo"), "Add SAPO")
    repository.commit({LOSSES: losses(*METHODS)[LOSSES] + "\n# The end.\n"}, "Fix GSPO")
    repository.commit({"trainer/lost.py": "advantage = 2\n"})
    blob, own = repository.git("rev-parse", "HEAD:trainer/lost.py"), repository.path / ".git"
    (own / "objects" / blob[:2] / blob[2:]).unlink()
    (own / "info" / "attributes").write_text("* diff=trap merge=trap filter=trap\n")
    for hook in ("reference-transaction", "post-index-change", "pre-auto-gc"):
        (own / "hooks" / hook).symlink_to(trap)
    settings = dict.fromkeys(["core.fsmonitor", "core.pager", "diff.external", "gpg.program"], trap)
    settings |= dict.fromkeys(
        ["diff.trap.textconv", "diff.trap.command", "merge.trap.driver"], trap
    )
    settings |= dict.fromkeys(["filter.trap.smudge", "filter.trap.clean"], trap)
    # A partial clone would fetch the lost blob, by this command.
    settings |= {"remote.origin.url": f"ext::{trap}", "remote.origin.promisor": "true"}
    settings |= {"protocol.ext.allow": "always", "log.showSignature": "true"}
    for key, value in settings.items():
        repository.git("config", key, str(value))

    sync(instance, "code"), sync(instance, "pulls")

    assert not sprung.exists()
    assert present(instance) == METHODS
    repository.git("log", "--patch", "--max-count=1", "HEAD~1")
    assert sprung.exists(), "Git as it comes runs the trap."


@on_sqlite
def test_a_link_is_not_followed(instance, repository, tmp_path):
    (outside := tmp_path / "outside.py").write_text(loss("sapo"))
    (repository.path / "trainer" / "link.py").symlink_to(outside)
    repository.git("add", "trainer/link.py")
    repository.commit({})
    sync_git(instance)
    assert present(instance) == METHODS


@on_sqlite
def test_huge_and_deeply_nested_files_are_skipped_with_a_note(instance, repository):
    nested = {f"trainer/{name}.py": source for name, source in NESTED_SOURCES.items()}
    nested["trainer/deep.yaml"] = "policy_loss: " + "[" * DEEP + "]" * DEEP
    nested["trainer/deep.toml"] = "policy_loss = " + "[" * DEEP + "]" * DEEP
    nested["examples/deep.yaml"] = "policy_loss: " + "[" * 50 + "]" * 50
    huge = {"examples/huge.yaml": "# advantage\n" * 100_000}
    huge |= {f"trainer/huge.{ending}": "# advantage\n" * 100_000 for ending in ("py", "yaml")}
    laughs = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]\n" for n in range(30))
    files = {**nested, **huge, "trainer/laughs.yaml": "policy_loss: &l0 x\n" + laughs}
    repository.commit(files)
    repository.commit(
        {path: text + "\nkl_coef = 1\n" * path.endswith(".py") for path, text in files.items()},
        "Fix the loss",
    )
    repository.tag("v0.2.0")
    open_pull(repository, 7, {f"{path}.py": nested[path] for path in nested}, "Add more")

    sync_git(instance)

    notes = unread(instance)
    assert [path for path in nested if " nest" not in notes.get(path, "")] == []
    assert [path for path in huge if "larger than 1,000,000" not in notes.get(path, "")] == []
    assert present(instance) == METHODS


@on_sqlite
def test_a_file_keeps_its_options_only_while_it_is_nested_too_deeply(instance, repository):
    deep = "return " + "[" * 201 + "]" * 201
    # Of five methods, one may go without a hold.
    repository.commit({"trainer/own.py": loss("sapo"), **losses(*METHODS, "rloo")})
    repository.tag("v0.1.1")
    repository.commit({"trainer/own.py": loss("sapo").replace("return advantages", deep)})
    repository.tag("v0.2.0")
    sync_git(instance)
    assert "sapo" in present(instance) and " nest" in unread(instance)["trainer/own.py"]
    assert {each.status for each in rows(instance, ReleaseStateRow)} == {"available"}

    repository.commit({"trainer/own.py": "advantage = 1\n"})
    sync_git(instance)
    assert (present(instance), unread(instance)) == ({*METHODS, "rloo"}, {})


@on_sqlite
def test_an_example_past_any_limit_is_listed_and_an_invalid_one_is_not(instance, repository):
    repository.commit(
        {
            "examples/key.yaml": f"loss_{'k' * 600}:\n  a: 1\n",
            "examples/grows.sh": f"LOSS={'x' * 3999}\n" + "python a.py loss=$LOSS\n" * 600,
            "examples/template.yaml": "loss: {% if x %}\n",
        }
    )
    sync_git(instance)
    assert unread(instance).keys() == {"examples/key.yaml", "examples/grows.sh"}


def test_brackets_in_strings_and_wide_indents_are_not_nesting():
    source = f'SMILES = "{":(" * 500}"\n' + "".join(f"{' ' * n}# Art\n" for n in range(200))
    assert source_too_deep(source.encode()) is None


@on_sqlite
def test_a_tree_that_lists_without_end_is_refused(instance, repository, monkeypatch):
    sync_git(instance)
    repository.commit({f"a/{'x' * 100}{number}": "" for number in range(10)})
    tree = repository.git("rev-parse", "HEAD:a")
    for _ in range(3):
        listing = "".join(f"040000 tree {tree}\t{number}\n" for number in range(10))
        made = subprocess.check_output(
            ["git", "mktree"], cwd=repository.path, input=listing, text=True
        )
        tree = made.strip()
    repository.set_ref(
        "refs/heads/main", repository.git("commit-tree", tree, "-p", "HEAD", "-m", "Grow")
    )
    monkeypatch.setattr(git, "MAX_OUTPUT_BYTES", 1_000_000)

    [failure] = sync(instance, "code")

    assert failure.endswith("gave over 1,000,000 bytes")
    assert present(instance) == METHODS
