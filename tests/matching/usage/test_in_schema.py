"""A setting that is shown is one that the release takes."""

import subprocess

import pytest

from tests.support.frameworks import LOSSES, flags, registry, typed
from uptake.domain.schema import (
    EntryKind,
    EntryPoint,
    Loader,
    OpenPart,
    Schema,
    SchemaKey,
    UnknownKeys,
)
from uptake.matching.usage.in_schema import in_schema
from uptake.matching.usage.keys import KeyStyle, TypedKey, as_typed
from uptake.matching.usage.trees import TreeIndex

KEYS = [
    SchemaKey("actor.pg_variant", "config.py", 1, "str"),
    SchemaKey("actor.reward_weights", "config.py", 2, "float"),
    SchemaKey("actor.loss_mode", "config.py", 3, choices=("gspo",), choices_are_closed=True),
    SchemaKey("actor.use_tis", "config.py", 4, "bool", needs_plus=True),
    SchemaKey("kl.type", "config.py", 5, "str"),
]
ENTRY = EntryPoint(
    "lab.main", EntryKind.MODULE, "lab/main.py", 1, Loader.HYDRA, UnknownKeys.NEEDS_PLUS,
    {key.name: key for key in KEYS}, (OpenPart("engine"),),
)  # fmt: skip


@pytest.mark.parametrize(
    ("key", "value", "shown"),
    [
        ("actor.loss_mode", "gspo", "actor.loss_mode=gspo"),
        ("pg_variant", "cispo", "actor.pg_variant=cispo"),
        ("actor.use_tis", "true", "+actor.use_tis=true"),
        ("engine.routing_replay", "true", "engine.routing_replay=true"),
        ("algorithm.norm_adv_by_std", "false", None),
        ("actor.reward_weights", "gae", None),
        ("actor.loss_mode", "dpo", None),
        ("sampling.type", "filter", None),
    ],
)
def test_a_key_is_kept_respelled_or_dropped(key, value, shown):
    tree = TreeIndex("abc", [], [], schema=Schema((ENTRY,)))

    fitted = in_schema(tree, TypedKey(key, KeyStyle.OVERRIDE), value, "loss.py")

    assert (fitted and as_typed(fitted, value)) == shown


def test_a_variable_stands_for_the_key_that_lists_its_value():
    tree = TreeIndex("abc", [], [], schema=Schema((ENTRY,)))

    fitted = in_schema(tree, TypedKey("mode", KeyStyle.OVERRIDE), "gspo", "loss.py", is_choice=True)

    assert fitted.text == "actor.loss_mode"


def test_a_key_stands_where_no_schema_was_read():
    key = TypedKey("any.loss_mode", KeyStyle.OVERRIDE)

    assert in_schema(TreeIndex("abc", [], []), key, "gspo", "loss.py") is key


def test_another_frameworks_key_in_an_integration_is_not_shown(lab):
    others = (f'"--{name}"' for name in ("loss", *(f"size-{n}" for n in range(12))))
    declared = flags('"--grpo-norm-by-std", type=bool', *others, reads=["grpo_norm_by_std"])
    main = (
        "import argparse\nfrom trainer.losses import add_loss_arguments\n"
        'if __name__ == "__main__":\n    parser = argparse.ArgumentParser()\n'
        "    add_loss_arguments(parser)\n    args = parser.parse_args()\n"
    )
    lab.framework(start="2025-08-01").commit(
        {
            LOSSES: declared,
            "trainer/__init__.py": "",
            "train.py": main,
            "bridge/loss.py": "def loss(config):\n    return config.algorithm.norm_adv_by_std\n",
            "bridge/run.sh": "python -m other.main algorithm.norm_adv_by_std=false loss=a",
            "examples/run.sh": "python train.py --grpo-norm-by-std true --loss a",
            "examples/more.sh": "python train.py --grpo-norm-by-std false --loss a",
        }
    )

    assert "algorithm.norm_adv_by_std=false" in typed(lab.run()["dr-grpo"])
    assert typed(lab.run(with_schemas=True)["dr-grpo"]) == ["--grpo-norm-by-std false"]


def test_a_key_does_not_take_the_default_of_its_neighbour(lab):
    source = "class AlgoConfig(BaseModel):\n    adv_estimator: str\n    gdpo_reward_weights: list\n"
    reader = "\n\ndef loss(cfg):\n    return cfg.gdpo_reward_weights, cfg.adv_estimator == 'gdpo'\n"
    lab.framework(start="2026-02-01").commit(
        {
            LOSSES: source + reader + registry("x"),
            "trainer/base.yaml": "adv_estimator: gae # loss\n",
        }
    )

    assert typed(lab.run()["gdpo"]) == ["adv_estimator: gdpo"]


@pytest.mark.parametrize(
    ("style", "key", "value", "words"),
    [
        (KeyStyle.OVERRIDE, "a.keys", "[x, y]", ["a.keys=[x, y]"]),
        (KeyStyle.OVERRIDE, "a.key", "<value>", ["a.key=<value>"]),
        (KeyStyle.OVERRIDE, "a.key", "x;`id`", ["a.key=x;`id`"]),
        (KeyStyle.FLAG, "--clip", "0.2 0.28", ["--clip", "0.2", "0.28"]),
        (KeyStyle.FLAG, "--kwargs", '{"a": 1}', ["--kwargs", '{"a": 1}']),
        (KeyStyle.FLAG, "--loss", "a*", ["--loss", "a*"]),
    ],
)
def test_a_shell_passes_the_text_on_unchanged(style, key, value, words, tmp_path):
    (tmp_path / "any").touch()
    command = f"printf '%s\\n' {as_typed(TypedKey(key, style), value)}"

    printed = subprocess.check_output(["sh", "-c", command], cwd=tmp_path, text=True)

    assert printed.splitlines() == words


def test_a_config_group_is_chosen_by_name_and_its_values_are_no_defaults(lab):
    main = (
        "import hydra\n\n\n@hydra.main(config_path='../conf', config_name='base')\n"
        "def main(cfg):\n    print(cfg.tune.policy_loss)\n\n\n"
        "if __name__ == '__main__':\n    main()\n"
    )
    lab.framework(start="2025-08-01").commit(
        {
            "trainer/launch.py": main,
            "conf/a_run.yaml": "tune:\n  policy_loss: gspo\n",
            "conf/base.yaml": "defaults:\n  - tune: plain\nseed: 1\n",
            "conf/tune/plain.yaml": "policy_loss: reinforce\n",
            "conf/tune/grpo.yaml": "policy_loss: clipped\n",
        }
    )

    found = lab.run(with_schemas=True)

    assert typed(found["grpo"]) == ["tune=grpo"]
    assert (typed(found["gspo"]), found["gspo"].tier) == (["tune.policy_loss=gspo"], "core")
