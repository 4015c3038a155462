import pytest

from uptake.domain.schema import UnknownKeys

MAIN = """
    import hydra

    @hydra.main(config_path="config", config_name="{}")
    def main(config):
        pass

    if __name__ == "__main__":
        main()
"""
FILES = {
    "kit/main.py": MAIN.format("ppo"),
    "kit/config/ppo.yaml": """
        defaults:
          - engine: fsdp
          - actor@policy.actor: ${engine}_actor
          - _self_
        policy:
          actor:
            clip: 0.28
          lr: ${policy.actor.optim.lr}
          ref: ${oc.select:policy.absent,${policy.actor.optim}}
          size: ${oc.select:policy.absent,4}
          home: ${oc.env:HOME}
        model: ???
    """,
    "kit/config/ppo_megatron.yaml": "defaults:\n  - ppo\n  - override engine: megatron\n",
    "kit/config/engine/fsdp.yaml": "# @package _global_\nstrategy: fsdp\n",
    "kit/config/engine/megatron.yaml": "# @package _global_\nstrategy: megatron\n",
    "kit/config/actor/actor.yaml": "_target_: kit.actor.ActorConfig\nclip: 0.2\n",
    "kit/config/actor/fsdp_actor.yaml": "defaults: [actor, ../optim@optim: adam]\noffload: false\n",
    "kit/config/actor/megatron_actor.yaml": "defaults: [actor, /optim: adam]\ntp: 1\n",
    "kit/config/optim/adam.yaml": "\nlr: 1e-6\n",
    "kit/actor.py": """
        from dataclasses import dataclass

        @dataclass
        class ActorConfig:
            clip: float | None = 0.1
            tau: float = 1.0
    """,
}


def test_files_are_composed_into_their_packages_in_order(entry_of):
    entry = entry_of(FILES)
    clip, lr = entry.keys["policy.actor.clip"], entry.keys["policy.actor.optim.lr"]
    assert (clip.default, clip.type) == (0.28, "float | None")
    assert (lr.default, lr.path, lr.line) == (1e-6, "kit/config/optim/adam.yaml", 1)
    assert entry.keys["strategy"].default == "fsdp"
    assert entry.keys["model"].required
    assert entry.unknown_keys is UnknownKeys.NEEDS_PLUS


def test_a_field_that_the_defaults_lack_needs_a_plus(entry_of):
    keys = entry_of(FILES).keys
    assert [name for name, key in keys.items() if key.needs_plus] == ["policy.actor.tau"]


def test_interpolations_give_values_and_whole_sections(entry_of):
    keys = entry_of(FILES).keys
    defaults = [keys[f"policy.{name}"].default for name in ("lr", "ref.lr", "size")]
    assert defaults == [1e-6, 1e-6, 4]
    assert keys["policy.lr"].default_expression == "${policy.actor.optim.lr}"
    assert not keys["policy.home"].default_is_known


@pytest.mark.parametrize("choice", [{"engine": "megatron"}, {"--config-name": "ppo_megatron.yaml"}])
def test_a_group_or_another_primary_file_changes_the_keys(entry_of, choice):
    keys = entry_of(FILES).selected(choice).keys
    assert "policy.actor.tp" in keys and "policy.actor.offload" not in keys
    assert keys["strategy"].default == "megatron"


def test_a_users_own_primary_file_may_have_any_key(entry_of):
    entry = entry_of(FILES).selected({"--config-name": "mine"})
    assert entry.unknown_keys is UnknownKeys.UNDETERMINED
    assert not any(key.required or key.needs_plus for key in entry.keys.values())


def test_a_recipe_builds_on_the_defaults_through_its_search_path(schema_of):
    recipe = {
        "recipe/dapo/main.py": MAIN.format("dapo"),
        "recipe/dapo/config/dapo.yaml": """
            hydra:
              searchpath: [file://kit/config]
            defaults: [ppo, _self_]
            refill: true
        """,
    }
    keys = schema_of(FILES | recipe).entry_point("recipe.dapo.main").keys
    assert {"refill", "policy.actor.clip"} <= keys.keys()
    assert not any(name.startswith("hydra") for name in keys)


@pytest.mark.parametrize("text", [None, "lr: [", "defaults: [adam]\n", "a: &a [*a]\n"])
def test_a_file_that_is_missing_broken_or_endless_leaves_its_part_open(entry_of, text):
    files = FILES | {"kit/config/optim/adam.yaml": text}
    entry = entry_of({path: text for path, text in files.items() if text})
    assert entry.open_part("policy.actor.optim.lr")
    assert not entry.open_part("policy.actor.lr")


def test_hydra_s_file_fills_in_a_class_that_it_is_merged_over(entry_of):
    typed = MAIN.format("ppo").replace("pass", "OmegaConf.structured(Run)")
    entry = entry_of(
        {
            "kit/main.py": "\n    from omegaconf import OmegaConf\n    from kit.run import Run"
            + typed,
            "kit/run.py": "@dataclass\nclass Run:\n    trial: str\n    seed: int = 1\n",
            "kit/config/ppo.yaml": "trial: first\n",
        }
    )
    found = [(key.default, key.required, key.needs_plus) for key in entry.keys.values()]
    assert found == [("first", False, False), (1, False, False)]
    assert entry.unknown_keys is UnknownKeys.REFUSED


def test_where_each_run_brings_its_own_file_no_default_is_claimed(entry_of):
    example = "actor: {lr: 1}\ndata: {size: 2}\nrunner: {%s: 3}\n"
    entry = entry_of(
        {
            "kit/main.py": MAIN.replace('config_path="config", config_name="{}"', ""),
            "kit/config/a.yaml": example % "steps",
            "kit/config/b.yaml": example % "epochs",
        }
    )
    assert {"runner.steps", "runner.epochs"} <= entry.keys.keys()
    assert not any(key.default_is_known for key in entry.keys.values())
    assert entry.unknown_keys is UnknownKeys.UNDETERMINED
