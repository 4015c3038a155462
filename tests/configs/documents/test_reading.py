import pytest

from tests.support.configs import gaps, read, values
from uptake.domain.errors import InputError

JOB = "apiVersion: batch/v1\nspec:\n  containers:\n  - name: t\n"


@pytest.mark.parametrize(
    "text",
    [
        JOB + "    command:\n    - python3\n    - -m\n    - pkg.main\n    - a.mode=gspo\n",
        JOB + "    command: [bash, -c]\n    args:\n    - |\n      python -m pkg.main \\\n"
        "        a.mode=gspo\n",
        JOB + "    env: [{name: M, value: gspo}]\n    command: [python, -m, pkg.main]\n"
        "    args: ['a.mode=$(M)']\n",
        "kind: Service\napiVersion: v1\n---\napiVersion: ray.io/v1\nspec:\n  entrypoint: >\n"
        "    python -m pkg.main\n    a.mode=gspo\n",
        "envs:\n  M: gspo\nsetup: pip install --user x\nrun: |\n  python -m pkg.main a.mode=$M\n",
        "services:\n  t:\n    command: python -m pkg.main a.mode=gspo\n",
    ],
)
def test_a_job_gives_the_settings_of_its_script(text):
    reading = read(text, "job.yaml")
    assert (reading.programs[0].name, values(reading)) == ("pkg.main", {"a.mode": "gspo"})
    assert "a.mode" in text.split("\n")[reading.settings[0].line - 1]


def test_configs_that_a_run_saved():
    wandb = (
        "_wandb:\n  value: {v: 1}\nalgo:\n  desc: null\n  value:\n    mode: gspo\nn:\n  value: 8"
    )
    reading = read(wandb, "config.yaml")
    assert (values(reading), reading.is_saved) == ({"algo.mode": "gspo", "n": "8"}, True)
    overrides = read("- a.b=1\n- +a.c=[1, 2]\n", ".hydra/overrides.yaml").settings
    assert [(one.text, one.line) for one in overrides] == [("a.b=1", 1), ("+a.c=[1, 2]", 2)]
    assert read("a: 1", "out/.hydra/config.yaml").is_saved


def test_anchors_and_interpolation():
    text = """base: &base {low: 0.2, high: 0.3}
actor:
  <<: *base
  high: ${.low}
  name: run-${base.high}-${oc.env:WHO,me}
ref: ${base}
cap: ${mul:2,${base.low}}
loop: ${loop}
"""
    reading = read(text, "a.yaml")
    known = {key: one.value for key, one in reading.effective().items() if one.is_known}
    assert known == {
        **{"base.low": "0.2", "base.high": "0.3", "ref.low": "0.2", "ref.high": "0.3"},
        **{"actor.low": "0.2", "actor.high": "0.2", "actor.name": "run-0.3-me"},
    }


def test_aliases_cannot_multiply_without_end():
    text = "a0: &a0 {x: 1}\n" + "".join(
        f"a{n}: &a{n} {{p: *a{n - 1}, q: *a{n - 1}, r: *a{n - 1}}}\n" for n in range(1, 25)
    )
    with pytest.raises(InputError, match="more than 200,000 values"):
        read(text, "a.yaml")


def test_toml_keys_have_their_lines():
    text = (
        'note = """\nx = 1\n"""\n[a."b"]\nx = 1\n[[env]]\nid = "p"\n[[env]]\nid = "q"\nt = {u = 1}'
    )
    lines = [(one.key, one.line) for one in read(text, "rl.toml").settings]
    assert lines == [("note", 1), ("a.b.x", 5), ("env.id", 7), ("env.id", 9), ("env.t.u", 10)]


def test_a_parent_file_is_opened_only_on_request():
    text = "defaults: ../base.yaml\nb: 2\noff: null\nnew: {_override_: true, y: 1}"
    files = {"c/base.yaml": "a: ${b}\nb: 1\noff: {x: 1}\nnew: {x: 1}\ndefaults: r/run.yaml"}
    reading = read(text, "c/r/run.yaml", files)
    assert values(reading) == {"a": "2", "b": "2", "off": "null", "new.y": "1"}
    assert reading.effective()["a"].file == "c/base.yaml"
    assert gaps(read(text, "c/r/run.yaml")) == [("not_opened", 1)]


def test_hydras_defaults_list():
    text = """defaults:
  - model: small
  - ../shared/zero@_here_
  - env/sim@env.train
  - _self_
  - late
  - override hydra/job_logging: stdout
hydra: {run: {dir: .}}
x: 1
"""
    files = {
        "c/model/small.yaml": "size: 1",
        "shared/zero.yaml": "stage: 3",
        "c/env/sim.yaml": "steps: 5",
        "c/late.yaml": "# @package _global_\nx: 2",
    }
    reading = read(text, "c/run.yaml", files)
    assert values(reading) == {"model.size": "1", "stage": "3", "env.train.steps": "5", "x": "2"}
    assert reading.gaps == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("python t.py a.x=2 --config conf/c.yaml", "2"),
        ("python t.py --config-path=conf --config-name=c", "1"),
        ("python conf/t.py --config-name c.yaml", "1"),
        ("python t.py --custom-config-path conf/c.yaml a.x=2", "1"),
        ("uv run rl @ conf/c.toml", "1"),
        ("uv run rl --a @ conf/inner.toml", "3"),
        ("cat > made.yaml <<EOF\na:\n  x: $((2 * 2))\nEOF\npython t.py --config made.yaml", "4"),
    ],
)
def test_config_files_that_a_command_names(command, expected):
    files = {"conf/c.yaml": "a: {x: 1}", "conf/c.toml": "[a]\nx = 1", "conf/inner.toml": "x = 3"}
    assert values(read(command, files=files))["a.x"] == expected


def test_a_fault_in_an_included_file_names_both_lines():
    with pytest.raises(InputError, match=r"line 2 includes c.yaml, and .* not valid YAML.*line 1"):
        read("\npython t.py --config c.yaml", files={"c.yaml": "a: [1\nb: 2"})


def test_a_key_without_a_space_is_noted():
    assert gaps(read("loss:\n  mode:gspo\n", "a.yaml")) == [("missing_space", 1)]


def test_json_may_hold_an_escaped_emoji():
    reading = read('{"run": "a \\ud83d\\ude80", "beta": 0.1}', "args.json")
    assert values(reading) == {"run": "a \U0001f680", "beta": "0.1"}


def test_a_job_runs_the_script_of_its_config_map():
    reading = read(
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  run.sh: |\n    python -m pkg.main a.mode=$M\n"
        "---\napiVersion: v1\nspec:\n  env: [{name: M, value: gspo}]\n"
        "  command: [bash, /scripts/run.sh]\n",
        "job.yaml",
    )
    assert [(one.text, one.line) for one in reading.settings] == [("a.mode=gspo", 5)]


def test_a_config_that_python_printed_is_read():
    reading = read("{'actor': {'clip': 0.28},\n 'algorithm': {'name': 'grpo'}}", "log.txt")
    assert [one.text for one in reading.settings] == ["actor.clip=0.28", "algorithm.name=grpo"]
