"""Keys and versions, from a real repository through the commands."""

import json
import shutil

import pytest

from tests.support.frameworks import LOSSES, Lab, registry
from tests.support.live_site import visiting
from uptake.cli.targets import inferred_target
from uptake.domain.errors import InputError
from uptake.domain.starter import Starter
from uptake.pipeline.starter.file import encode
from uptake.queries.snapshot import Reader
from uptake.schema.reader import SchemaReader
from uptake.store.facts.schemas import forget_pack, load_pack

MAIN = "trainer/train.py"


def code(losses, **defaults):
    """With enough other flags to be taken for a trainer."""
    defaults |= {f"other{number}": number for number in range(12)}
    flags = "".join(
        f'    parser.add_argument("--{name}", default={default!r})\n'
        for name, default in defaults.items()
    )
    reads = ", ".join(f"args.{name}" for name in defaults)
    return {
        "trainer/__init__.py": "",
        LOSSES: registry(*losses),
        MAIN: "import argparse\n\nif __name__ == '__main__':\n"
        "    parser = argparse.ArgumentParser()\n"
        f'    parser.add_argument("--policy_loss", default="ppo", choices={list(losses)!r})\n'
        f"{flags}    args = parser.parse_args()\n    print(args.policy_loss, {reads})\n",
    }


@pytest.fixture
def repository(instance, uptake):
    repository = Lab(instance).framework(start="2025-09-01")
    repository.commit(code(["ppo"], vllm_mode="server", prompt_length=512, kl_loss_coef=0.25))
    repository.tag("v1.0.0")
    repository.early = repository.commit({"README.md": "Early.\n"})
    repository.landing = repository.commit(
        code(["ppo", "gspo"], vllm_mode="hybrid", prompt_length=512, kl_loss_coef=0.25)
    )
    repository.commit(code(["ppo", "gspo"], vllm_mode="colocate", kl_loss_weight=0.25))
    repository.tag("v1.1.0")
    repository.commit(code(["ppo", "gspo"], vllm_mode="colocate", kl_loss_weight=0.25, seed=7))
    assert uptake("sync", "code").status == 0
    return repository


def keys(uptake, *arguments):
    ran = uptake("options", *arguments, "--json")
    assert ran.status == 0, ran.err
    return {key["key"]: key for key in json.loads(ran.out)["options"]}


def status(uptake, method, spec):
    answer = json.loads(uptake("check", method, "--framework", spec, "--json").out)
    return answer["matches"][0]["frameworks"][0]["status"]


def install(site, version, files):
    for path, text in (files | {f"trainer-{version}.dist-info/RECORD": "\n".join(files)}).items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)
    return site


def test_each_key_has_its_history_and_a_link_to_each_change(uptake, repository):
    def history(key):
        return [(event["release"], event["change"]) for event in key["history"]]

    old, new = keys(uptake, "trainer==1.0.0"), keys(uptake, "trainer")
    assert (old["--vllm_mode"]["default"], new["--vllm_mode"]["default"]) == ("server", "colocate")
    assert new["--policy_loss"]["choices"] == ["ppo", "gspo"]
    assert history(old["--vllm_mode"]) == [("v1.0.0", "added"), ("v1.1.0", "default_changed")]
    assert history(old["--prompt_length"]) == [("v1.0.0", "added"), ("v1.1.0", "removed")]
    assert history(new["--seed"]) == [(None, "added")]
    assert old["--kl_loss_coef"]["history"] == new["--kl_loss_weight"]["history"]
    assert old["--kl_loss_coef"]["history"][-1]["use"] == "--kl_loss_weight"
    commit = repository.git("rev-parse", "v1.0.0")
    assert old["--prompt_length"]["history"][-1]["url"].endswith(f"{commit}/{MAIN}#L7")
    assert list(keys(uptake, "trainer", "--vllm-mode", "--entry", "train")) == ["--vllm_mode"]
    assert "--prompt_length  v1.1.0  Removed" in uptake("options", "trainer", "prompt_length").out
    assert "--seed  on the default branch" in uptake("options", "trainer@1.0.0", "seed").out
    assert "It has: trainer.train" in uptake("options", "trainer", "--entry", "serve").err


def test_the_site_compares_and_finds_keys_and_opens_no_path(uptake, repository, engine):
    printed = json.loads(uptake("compare", "trainer@1.0.0", "trainer@1.1.0", "--json").out)
    changes = printed["keys"]
    assert [change["key"] for change in changes["removed"]] == ["--prompt_length"]
    assert [change["use"] for change in changes["renamed"]] == ["--kl_loss_weight"]
    assert [(c["before"], c["after"]) for c in changes["default_changed"]] == [
        ("server", "colocate")
    ]
    assert "-> --kl_loss_weight" in uptake("compare", "trainer@1.0.0", "trainer").out
    with visiting(engine) as site:
        sides = {"from": "trainer@1.0.0", "to": "trainer@1.1.0"}
        assert site.get("/api/v1/compare", params=sides).json() == printed
        assert "1 removed, 1 renamed" in site.get("/compare", params=sides).text
        assert (
            "/frameworks/trainer/options?version=v1.0.0" in site.get("/search?q=prompt-length").text
        )
        page = site.get("/frameworks/trainer/options?version=1.1.0.dev0&q=mode").text
        assert "v1.0.0 stands in" in page and "colocate" in page and "policy_" not in page
        first = site.get("/api/v1/frameworks/lab/trainer/options?limit=3").json()
        rest = site.get(f"/api/v1/frameworks/trainer/options?cursor={first['next_cursor']}").json()
        assert first["options"] + rest["options"] == list(keys(uptake, "trainer").values())
        for spec in (repository.path, f"trainer@{repository.path}"):
            assert site.get("/api/v1/compare", params={**sides, "to": spec}).status_code == 404
        for commit, expected in (
            (repository.early, "unavailable"),
            (repository.landing, "available"),
        ):
            answer = site.get(f"/api/v1/check?q=GSPO&framework=trainer@{commit[:8]}").json()
            assert (answer["outcome"], bool(answer["assumed"])) == (expected, True)


def test_a_near_release_never_passes_silently(uptake, repository):
    assert keys(uptake, f"trainer@{repository.landing[:7]}")["--vllm_mode"]["default"] == "hybrid"
    expected = {
        repository.early: "absent",
        repository.landing: "available",
        f"1.1.0.dev2+g{repository.landing[:7]}": "available",
        "1.1.0.dev0": "unknown",
        "1.0.0+cu12": "absent",
        "1.2.0.dev0": "available",
    }
    assert {
        version: status(uptake, "GSPO", f"trainer=={version}") for version in expected
    } == expected
    assert "v1.0.0 stands in" in uptake("check", "GSPO", "--framework", "trainer==1.0.0+cu12").err
    for version, cause in {
        "1.20.0": "path of",
        "1.20.0.dev0": "path of",
        "abcdef1": "no commit",
    }.items():
        refused = uptake("options", f"trainer=={version}")
        assert (refused.status, cause in refused.err) == (2, True)


def test_a_fork_and_a_newer_package_are_read_on_the_spot(uptake, repository, tmp_path):
    fork = shutil.copytree(repository.path, tmp_path / "fork")
    assert status(uptake, "CISPO", fork) == "absent"
    (fork / MAIN).write_text(code(["ppo", "cispo"], mine=1)[MAIN])
    assert [status(uptake, name, fork) for name in ("CISPO", "GSPO", "RLOO")] == [
        "available",
        "unknown",
        "unknown",
    ]
    site = install(
        tmp_path / "env/lib/python3.12/site-packages", "1.20.0", code(["ppo", "gspo"], novel=3)
    )
    for path in (site, site / "trainer", tmp_path / "env", f"trainer@{site}"):
        assert keys(uptake, path)["--novel"]["url"] is None
    assert [status(uptake, name, site) for name in ("GSPO", "CISPO")] == ["available", "unknown"]
    changes = json.loads(uptake("compare", "trainer@1.1.0", site, "--json").out)["keys"]
    assert [change["key"] for change in changes["added"]] == ["--novel"]
    assert "does not exist" in uptake("options", tmp_path / "none").err
    assert "is not a folder" in uptake("options", fork / MAIN).err


def test_a_folder_of_no_tracked_framework_has_keys_and_unknown_methods(uptake, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/run.py").write_text(code(["ppo"], own=1)[MAIN])
    assert "--own" in keys(uptake, tmp_path / "mine")
    assert status(uptake, "GSPO", tmp_path / "mine") == "unknown"
    assert uptake("compare", "verl", tmp_path / "mine").status == 0


def test_only_new_trees_are_read_and_a_bad_one_fails_nothing_else(uptake, repository, monkeypatch):
    real, read = SchemaReader.read, []

    def breaking(reader, tree):
        read.append(tree)
        if "bad.py" in tree.files:
            raise RecursionError
        return real(reader, tree)

    monkeypatch.setattr(SchemaReader, "read", breaking)
    repository.commit({"bad.py": ""})
    repository.tag("v1.2.0")
    repository.commit({"bad.py": None})
    assert [uptake("sync", "code").status, uptake("sync", "code").status, len(read)] == [0, 0, 2]
    unread = uptake("options", "trainer@1.2.0")
    assert (unread.status, "have not been read" in unread.err) == (2, True)
    assert "Keys were not compared" in uptake("compare", "trainer@1.1.0", "trainer@1.2.0").out
    assert (
        "some time after trainer v1.1.0"
        in keys(uptake, "trainer")["--seed"]["history"][0]["summary"]
    )
    monkeypatch.setattr("uptake.pipeline.code.schemas.SCHEMA_VERSION", -1)
    assert (uptake("sync", "code").status, len(read)) == (0, 6)


@pytest.mark.both_databases
def test_the_starters_schemas_stand_in_until_a_sync(
    uptake, repository, engine, tmp_path, monkeypatch
):
    with engine.begin() as connection:
        starter = Starter(schemas={"lab/trainer": load_pack(connection, "lab/trainer")})
        forget_pack(connection, "lab/trainer")
    (tmp_path / "starter").write_bytes(encode(starter))
    monkeypatch.setenv("UPTAKE_STARTER", "on")
    monkeypatch.setenv("UPTAKE_STARTER_FILE", str(tmp_path / "starter"))
    uptake("analyze")
    assert "--seed" in keys(uptake, "trainer")
    monkeypatch.setenv("UPTAKE_STARTER", "off")
    uptake("sync", "code")
    uptake("framework", "remove", "trainer")
    with engine.connect() as connection:
        assert load_pack(connection, "lab/trainer", or_starter=True) is None


def test_the_framework_and_its_version_are_inferred_and_said(
    repository, engine, tmp_path, monkeypatch, capsys
):
    def inferred(entry, listing=None, spec=None):
        (tmp_path / "env.txt").write_text(listing or "")
        with Reader(engine).open() as snapshot:
            target = inferred_target(snapshot, spec, [entry], listing and str(tmp_path / "env.txt"))
        assert f"Inferred: {target.label}" in capsys.readouterr().err
        return target.spec

    assert inferred("trainer.train", "torch==2.6.0\nTrainer==1.0.0") == "trainer@v1.0.0"
    assert inferred("mine.py", "trainer>=1,<2", "trainer") == "trainer@v1.1.0"
    assert inferred("mine.py", f"trainer @ git+file:///trainer@{repository.early}") == (
        f"trainer@{repository.early[:12]}"
    )
    assert inferred("/code/trainer/train.py") == inferred("trainer.unheard_of") == "trainer"
    install(tmp_path / "env/lib/python3.12/site-packages", "1.20.0", code(["ppo"], novel=3))
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    assert inferred("trainer.train").endswith("trainer-1.20.0.dist-info")
    refusals = {
        None: "starts no entry point",
        "torch==2.6.0": "and not trainer",
        "trainer==1.0.0\ntrainer==1.1.0": "Choose one",
        "-e /src/trainer": "Pass that folder",
    }
    for listing, cause in refusals.items():
        with pytest.raises(InputError, match=cause):
            inferred("mine.py", listing)


@pytest.mark.both_databases
def test_schemas_pass_through_a_dump(uptake, repository, tmp_path):
    before = keys(uptake, "trainer@1.0.0")
    assert uptake("dump", tmp_path / "dump.gz").status == 0
    uptake("framework", "remove", "trainer")
    assert uptake("restore", tmp_path / "dump.gz", "--replace").status == 0
    assert keys(uptake, "trainer@1.0.0") == before


def test_a_script_that_anyone_may_have_is_a_frameworks_only_with_its_keys(
    uptake, repository, tmp_path
):
    repository.commit({"run.py": code(["ppo"], vllm_mode="server")[MAIN]})
    uptake("sync", "code")
    script = tmp_path / "job.sh"
    script.write_text("python run.py --vllm_mode server\n")
    assert "Inferred: trainer" in uptake("explain", script).err
    script.write_text("python run.py --batch_size 8\n")
    assert "starts no entry point" in uptake("explain", script).err
