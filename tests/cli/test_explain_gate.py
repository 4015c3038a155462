"""`uptake explain` as CI uses it, from a real repository's keys."""

import json
import shlex
from pathlib import Path

import pytest
import yaml

from tests.support.frameworks import Lab

RUN = "python trainer/train.py"
AT_1_0 = ("--framework", "trainer@1.0.0")


def trainer(*flags):
    names = [*flags, *(f"other{number}" for number in range(12))]
    declared = "".join(f'    parser.add_argument("--{name}", default=1)\n' for name in names)
    reads = ", ".join(f"args.{name}" for name in names)
    return {
        "trainer/train.py": "import argparse\n\nif __name__ == '__main__':\n"
        f"    parser = argparse.ArgumentParser()\n{declared}"
        f"    args = parser.parse_args()\n    print({reads})\n"
    }


@pytest.fixture
def explain(instance, uptake, tmp_path, monkeypatch):
    repository = Lab(instance).framework()
    repository.commit(trainer("kl_coef", "prompt_length"))
    repository.tag("v1.0.0")
    repository.commit(trainer("kl_coef"))
    repository.tag("v1.1.0")
    assert uptake("sync", "code").status == 0
    monkeypatch.chdir(tmp_path)
    scripts = {
        "good.sh": f"{RUN} --prompt_length 9",
        "typo,1.sh": f"{RUN} \\\n  --kl_ceof 1",
        "lost.sh": f"{RUN} --kl_coef 1\n  --other1 2",
        "outer.sh": f'source typo.env\n{RUN} "${{MORE[@]}}"',
        "typo.env": "\n\nMORE=(--kl_ceof 1)",
        "known.sh": f"# uptake: accept unknown_key:--kl_ceof\n{RUN} --kl_ceof 1",
        "broken.yaml": "a: 1\nb: [2\nc: 3",
    }
    for name, text in scripts.items():
        Path(name).write_text(text)
    return lambda *arguments: uptake("explain", *arguments)


def test_the_exit_status(explain):
    cases = [
        (["typo,1.sh"], 0),
        (["typo,1.sh", "good.sh", "--fail-on", "error"], 1),
        (["typo,1.sh", "--fail-on", "warning", "--accept", "kl_ceof"], 0),
        (["typo,1.sh", "--fail-on", "error", "--accept", "removed:kl_*"], 1),
        (["known.sh", "--fail-on", "warning"], 0),
        (["lost.sh", "--fail-on", "error"], 0),
        (["lost.sh", "--fail-on", "warning"], 1),
        (["good.sh", "--fail-on", "warning"], 0),
        (["good.sh", "--fail-on", "error", "--to", "trainer@1.1.0"], 1),
        (["outer.sh", "--fail-on", "error"], 0),
        (["outer.sh", "--fail-on", "error", "--follow"], 1),
        (["good.sh", "broken.yaml"], 2),
    ]
    assert [(arguments, explain(*arguments, *AT_1_0).status) for arguments, _ in cases] == cases


def test_each_problem_is_a_line_that_names_its_place(explain):
    files = ("good.sh", "broken.yaml", "outer.sh", "typo,1.sh")
    lines = explain(*files, *AT_1_0, "--follow", "--fail-on", "error").out.splitlines()
    assert "Checked 1 key against" in lines[0]
    places = [line.partition(": error: ")[0] for line in lines if ": error: " in line]
    assert places == ["broken.yaml:2", "typo.env:3", "typo,1.sh:2"]
    annotation = explain("typo,1.sh", *AT_1_0, "--format", "github").out
    assert annotation.startswith("::error file=typo%2C1.sh,line=2::") and "--kl_coef" in annotation
    assert "typo,1.sh:2" in explain("good.sh", "typo,1.sh", *AT_1_0).out
    good, broken = json.loads(explain(*files[:2], *AT_1_0, "--json").out)
    assert (good["file"], good["problems"]) == ("good.sh", [])
    assert "line 2" in broken["error"]


def test_the_pre_commit_hook_infers_the_framework(explain):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    Path("requirements.txt").write_text("trainer==1.1.0\n")
    ran = explain(*shlex.split(hook["entry"])[2:], "--env", "requirements.txt", "good.sh")
    assert ran.status == 1 and "v1.1.0" in ran.err
    assert "good.sh:1: error: `--prompt_length` was in v1.0.0" in ran.out
