"""The setting is given as a user of that framework types it."""

import pytest

from tests.support.frameworks import LOSSES, flags, registry, typed

NESTED = """class LossConfig(BaseModel):
    loss_type: Literal["plain", "cispo"] = "plain"
    kl_coef: float = 0.1


class RootConfig(BaseModel):
    loss: LossConfig


def loss(cfg):
    return cfg.loss_type
"""
CALLED = """class GRPOConfig(TrainingArguments):
    loss_type: str = "grpo"


class GRPOTrainer(Trainer):
    def loss(self):
        if self.args.loss_type == "cispo":
            return 1
"""
CHOICES = '"--advantage-estimator", choices=["grpo", "cispo"], default="grpo"'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {LOSSES: flags(CHOICES, reads=["advantage_estimator"])},
            "--advantage-estimator cispo",
        ),
        (
            {
                LOSSES: registry("vanilla", "cispo"),
                "examples/run.sh": "M=vanilla\npython -m a.main actor.policy_loss.loss_mode=$M",
            },
            "actor.policy_loss.loss_mode=cispo",
        ),
        ({LOSSES: NESTED}, "loss.loss_type=cispo"),
        (
            {LOSSES: NESTED, "examples/rl.toml": "[trainer.loss]\nkl_coef = 0.0\n"},
            'trainer.loss.loss_type = "cispo"',
        ),
        (
            {LOSSES: CALLED, "docs/use.md": '```python\nGRPOConfig(loss_type="grpo")\n```\n'},
            'GRPOConfig(loss_type="cispo")',
        ),
    ],
    ids=["argparse", "hydra", "nested classes", "toml", "python"],
)
def test_each_syntax(lab, files, expected):
    lab.framework(start="2025-08-01").commit(files)

    assert typed(lab.run()["cispo"])[0] == expected


def test_the_default_choice_is_tier_default_and_experimental_code_says_so(lab):
    lab.framework(start="2025-08-01").commit(
        {
            LOSSES: flags(CHOICES, reads=["advantage_estimator"]),
            "trainer/experimental/gmpo.py": "class GMPOTrainer(Trainer):\n    pass\n",
        }
    )

    tiers = {slug: row.tier for slug, row in lab.run().items()}

    assert tiers == {"grpo": "default", "cispo": "core", "gmpo": "experimental"}


def test_companions_come_from_the_example_written_for_the_method(lab):
    repository = lab.framework(start="2025-08-01")
    launch = "python train.py --advantage-estimator cispo --eps-clip {} --lr 1e-6"
    repository.commit(
        {
            LOSSES: flags(CHOICES, reads=["advantage_estimator"]),
            "examples/a.sh": launch.format("0.2"),
            "examples/run_cispo.sh": launch.format("4.0"),
        }
    )
    repository.tag("v1.0")
    lab.run()

    example = lab.states("cispo")["v1.0"].example

    assert example["path"] == "examples/run_cispo.sh"
    assert [each["text"] for each in example["companions"]] == ["--eps-clip 4.0"]


def test_a_defaults_file_overrides_the_default_in_its_class(lab):
    files = {LOSSES: NESTED, "trainer/base.yaml": "loss:\n  loss_type: cispo\n"}
    lab.framework(start="2025-08-01").commit(files)

    assert lab.run()["cispo"].settings[0]["default"] == "cispo"
