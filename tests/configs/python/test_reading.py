import pytest

from tests.support.configs import gaps, read, values


def test_an_excerpt_with_constants_nested_calls_and_dots():
    text = """```python
HIGH = 0.28
args = trl.GRPOConfig(..., epsilon_high=HIGH, beta=f(g(1)), loss_type=“dapo”,  # delta=4
    weights=[1, 2], length=4 * 1024, **more)
args.delta = 3.0
GRPOTrainer(reward_funcs=[punish(cache=512)], peft_config=LoraConfig(r=8))
```"""
    reading = read(text, "")
    known = {setting.key: setting.value for setting in reading.settings if setting.is_known}
    expected = {"epsilon_high": "0.28", "loss_type": "dapo", "weights": "[1,2]", "delta": "3.0"}
    assert known == expected | {"length": "4096"}
    assert {setting.owner for setting in reading.settings} == {"GRPOConfig"}
    assert [program.name for program in reading.programs[:2]] == ["GRPOConfig", "GRPOTrainer"]
    assert [one.text for one in reading.call_arguments] == ["punish.cache=512", "LoraConfig.r=8"]
    assert gaps(reading) == [("more_arguments", 4)]


def test_conditions_that_can_and_cannot_be_decided():
    text = """from trl import GRPOConfig as Config
DEBUG = False
mode = "grpo"
if args.long:
    mode = "dapo"
if __name__ == "__main__":
    shared = dict(beta=0.1)
    shared["epsilon"] = 0.3
    config = Config(loss_type=mode, scale="batch" if fast else "group", **shared)
    if DEBUG:
        config.delta = 1
    elif use_gspo:
        config.level = "sequence"
"""
    settings = read(text, "train.py").settings
    assert [one.text for one in settings if not one.is_conditional] == ["beta=0.1", "epsilon=0.3"]
    assert [one.text for one in settings if one.is_conditional] == [
        *("loss_type=grpo", "loss_type=dapo", "scale=group", "scale=batch", "level=sequence")
    ]


def test_a_script_that_parses_its_command_line_is_read_with_its_documented_one():
    text = '''"""
accelerate launch --config_file z.yaml \\
    scripts/gspo.py \\
    --beta 0.0 \\
    --level sequence
"""
from trl import GRPOConfig, TrlParser
parser = TrlParser((ScriptArguments, GRPOConfig))
parser.add_argument("--mine", default=1)
'''
    reading = read(text, "scripts/gspo.py")
    assert [(one.text, one.line) for one in reading.settings] == [
        ("--beta 0.0", 4),
        ("--level sequence", 5),
    ]
    assert gaps(reading) == [("command_line", 8)]


def test_command_lines_built_from_strings():
    text = 'N = 8\nflags = (\n "--clip 0.2 "\n f"--n {N} --out {folder} "\n)\n'
    text += 'run(["python", "t.py", "--kl", "k3"])'
    reading = read(text, "launch.py")
    assert values(reading) == {"--clip": "0.2", "--n": "8", "--out": "{folder}", "--kl": "k3"}
    assert [one.key for one in reading.settings if not one.is_known] == ["--out"]


def test_a_bracket_that_never_closes_is_named_by_its_line():
    reading = read("import trl\nargs = GRPOConfig(\n  beta=0.1,\n  loss_type='dapo'\n", "t.py")
    assert values(reading) == {"beta": "0.1", "loss_type": "dapo"}
    assert [gap.kind for gap in reading.gaps] == ["syntax"]


@pytest.mark.parametrize(("method", "kinds"), [("_compute_loss", ["own_trainer"]), ("log", [])])
def test_a_trainer_with_a_loss_of_its_own_is_a_gap(method, kinds):
    text = f"class Mine(GRPOTrainer):\n    def {method}(self): ...\nGRPOConfig(beta=1)"
    assert [gap.kind for gap in read(text, "run.py").gaps] == kinds
