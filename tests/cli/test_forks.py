import json
import shutil
from pathlib import Path

import pytest

from tests.support.fake_github import FakeGitHub
from tests.support.git_server import GitServer
from tests.support.profiled import CODE, LOSS, LOSS_FILE, PROFILE
from tests.support.pull_requests import NAME
from tests.support.repositories import Repository
from tests.support.world import losses, present, released_framework, track_only
from uptake.pipeline.authoring.profiles import record_profile
from uptake.sources.git import Git

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
FORK = "acme/fork"


def forked(upstream, path):
    fork = Repository(path)
    fork.git("pull", "--quiet", "--tags", str(upstream.path), "main")
    return fork


def answer(uptake, method, spec):
    [match] = json.loads(uptake("check", method, "--framework", spec, "--json").out)["matches"]
    return match["frameworks"][0]


def test_a_fork_inherits_the_profile_and_the_fixes_that_it_lacks(uptake, instance, tmp_path):
    track_only(instance, "lab/trainer")
    upstream = Repository.served_to(instance, "lab/trainer")
    upstream.commit(CODE, "Start", "2025-08-01")
    upstream.tag("v1.0.0")
    upstream.commit({"README.md": "A trainer"})
    upstream.tag("v2.0.0")
    (profile := instance.settings.home / "trainer.toml").parent.mkdir(exist_ok=True)
    profile.write_text(PROFILE)
    record_profile(instance.settings, profile)
    fork = forked(upstream, tmp_path / "fork")
    fork.commit({"NOTES": "Ours"}, date="2025-08-03")
    fork.tag("v2.0.0+acme1")
    fix = upstream.commit({LOSS_FILE: LOSS.replace("max=args.cap", "max=1 + args.cap")}, "Mend")
    upstream.tag("v2.1.0")
    (instance.settings.home / "catalog.toml").write_text(
        f'profiles = ["trainer.toml"]\n[[advisories]]\nframework = "lab/trainer"\n'
        f'commit = "{fix}"\nsummary = "The cap was too low."\neffect = "silent"\nkind = "fix"\n'
        'area = "loss"\nmethods = ["cispo"]\n'
    )
    fork.git("worktree", "add", "--quiet", str(tmp_path / "tree"))
    assert uptake("framework", "add", FORK, "--url", tmp_path / "tree").status == 0
    assert uptake("sync", "code", "--framework", FORK, "--framework", "trainer").status == 0

    assert "fork of lab/trainer" in uptake("framework", "list").out
    found = answer(uptake, "cispo", "fork@v2.0.0+acme1")
    assert (found["status"], found["basis"]) == ("available", "model_read")
    assert [lacked["commit"] for lacked in found["fixes"]] == [fix]
    assert found["lowest_release_with_released_fixes"] is None
    assert f"github.com/{FORK}" not in json.dumps(found)
    assert (tmp_path / "tree" / LOSS_FILE).as_uri() in json.dumps(found)
    assert "not read, as it is tracked" in uptake("check", "GMPO", "--framework", "fork").out
    (script := tmp_path / "run.sh").write_text("python -m trainer.train --loss cispo")
    (frozen := tmp_path / "frozen.txt").write_text("trainer==2.0.0+acme1")
    for named in ([], ["--framework", "fork"]):
        assert (
            "Inferred: fork v2.0.0+acme1" in uptake("explain", script, "--env", frozen, *named).err
        )
    compared = json.loads(uptake("compare", "trainer", "fork", "--json").out)
    [issue] = compared["issues_gained"]
    assert issue["releases"].endswith("Fixed upstream, in v2.1.0, and not in this fork.")
    assert compared["keys"]["entry_points_compared"]

    tree = tmp_path / "tree"
    fork.git("-C", str(tree), "pull", "--quiet", "--no-rebase", str(upstream.path), "main")
    assert uptake("sync", "code").status == 0
    assert json.loads(uptake("compare", "trainer", "fork", "--json").out)["issues_gained"] == []
    assert answer(uptake, "cispo", "fork@v2.0.0+acme1")["fixes"]


def test_an_scp_style_address_is_fetched_with_the_users_own_git_settings(
    uptake, instance, tmp_path, monkeypatch
):
    track_only(instance)
    served = released_framework(instance)
    # In place of ssh, it runs the remote command here.
    (config := tmp_path / "gitconfig").write_text(
        '[ssh]\nvariant = simple\n[core]\nsshCommand = "sh -c \'eval \\"$2\\"\' ssh"\n'
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    for name in ("GIT_SSH", "GIT_SSH_COMMAND"):
        monkeypatch.delenv(name, raising=False)
    uptake("framework", "add", "ours", "--url", f"git@git.acme.invalid:{served.path}")
    with FakeGitHub() as github:
        monkeypatch.setenv("UPTAKE_GITHUB_URL", github.url)
        assert [uptake("sync", source).status for source in ("code", "threads")] == [0, 0]
        assert not github.requests
    assert f"https://git.acme.invalid{served.path}/blob/" in json.dumps(
        answer(uptake, "cispo", "ours")
    )


def test_a_password_is_not_kept_and_only_the_refs_that_are_read_are_fetched(uptake, instance):
    track_only(instance)
    served = released_framework(instance)
    served.branch("gh-pages")
    pages = served.commit({"index.html": "Large"})
    served.tag("docs-nightly")
    served.switch("main")
    with GitServer(served.path.parent) as git:
        url = f"{git.url.replace('://', '://me:hunter2@')}/{served.path.name}"
        runs = [uptake("framework", "add", FORK, "--url", url), uptake("sync", "code")]
        served.git("tag", "--delete", "v0.1.0")
        runs += [uptake("sync", "code"), uptake("framework", "list")]
    assert [run.status for run in runs] == [0] * 4
    assert "credentials were not kept" in runs[0].err
    assert "hunter2" not in repr(runs)
    stored = [instance.settings.database.removeprefix("sqlite:///") + end for end in ("", "-wal")]
    assert not any(b"hunter2" in Path(file).read_bytes() for file in stored if Path(file).exists())
    clone = Git(instance.settings.clones / "acme+fork.git")
    assert clone.run("for-each-ref", "--format=%(refname)").split() == ["refs/heads/main"]
    assert "missing" in clone.run("cat-file", "--batch-check", stdin=pages.encode())


def test_two_repositories_are_not_read_from_one_address(uptake, instance, monkeypatch):
    track_only(instance, NAME, "lab/other")
    served = released_framework(instance)
    refused = uptake("framework", "add", FORK, "--url", f"{served.path}/.git")
    assert (refused.status, f"{NAME} is already read" in refused.err) == (2, True)
    monkeypatch.setenv("UPTAKE_GIT_URL", str(served.path))
    run = uptake("sync", "code")
    assert (run.status, "same address as lab/other" in run.err) == (1, True)
    assert present(instance, "lab/other") == set()


def test_a_fork_cannot_take_its_upstreams_short_name(uptake):
    run = uptake("framework", "add", "verl", "--url", "git@git.acme.invalid:verl.git")
    assert (run.status, "such as acme/verl" in run.err) == (2, True)


def test_a_new_address_does_not_hand_a_short_name_to_a_namesake(uptake, instance):
    track_only(instance)
    for name, folder in (("a/ours", "a"), ("b/ours", "b"), ("ours", "c")):
        run = uptake("framework", "add", name, "--url", f"git@git.acme.invalid:{folder}")
    assert "Tracking a/ours. `uptake sync code --framework ours`" in run.out


def test_a_command_that_takes_one_framework_refuses_two(uptake):
    run = uptake("check", "GSPO", "--framework", "verl", "--framework=trl")
    assert (run.status, run.out, "--framework once" in run.err) == (2, "", True)


def test_an_empty_repository_gets_a_plain_message(uptake, instance, tmp_path):
    track_only(instance)
    uptake("framework", "add", FORK, "--url", Repository(tmp_path / "empty").path)
    run = uptake("sync", "code")
    assert (run.status, f"{FORK}: the repository is empty" in run.err) == (1, True)


def test_two_repositories_of_one_framework_may_share_a_fix(uptake, instance, tmp_path):
    track_only(instance, NAME)
    main = released_framework(instance)
    [(path, text)] = losses("cispo", "gmpo", "gspo").items()
    fix = main.commit({path: text.replace("return ", "return -")}, "Fix the sign of the losses")
    shutil.copytree(main.path, instance.settings.git_url.format(owner="lab", name="recipes"))
    instance.settings.home.mkdir(exist_ok=True)
    (instance.settings.home / "catalog.toml").write_text(
        f'[frameworks."{NAME}"]\nrecipe_repositories = ["lab/recipes"]\n'
    )
    assert uptake("sync", "code").status == 0
    exported = uptake("export", "advisories").out.splitlines()
    assert [json.loads(line)["commit"] for line in exported] == [fix]


def test_a_renamed_framework_answers_to_both_names_and_keeps_its_exported_one(uptake):
    found = answer(uptake, "cispo", "areal-project/AReaL")
    assert found["framework"] == "inclusionAI/AReaL"
