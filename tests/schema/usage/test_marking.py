import pytest


def main(body="pass", folder="config"):
    return (
        f'import hydra\n@hydra.main(config_path="{folder}", config_name="ppo")\n'
        f'def main(config):\n    {body}\nif __name__ == "__main__":\n    main()\n'
    )


FILES = {
    "kit/main.py": main(),
    "kit/config/ppo.yaml": """
        algorithm:
          gamma: 1
          lam: 1
          policy_loss: plain
          agg_mode: token
          filter_groups: {enable: false}
        reward:
          scoring: {path: null}
        scoring: {path: null}
    """,
    "kit/trainer.py": """
        def fit(config):
            algorithm = config.algorithm
            use(algorithm.gamma, algorithm.lam, algorithm.policy_loss, algorithm.agg_mode)
            use(config.reward.scoring.path, state.enable)

        def migrate(config):
            config.reward.scoring = config.scoring
    """,
    "recipe/dapo/main.py": main("config.algorithm.filter_groups.enable", "../../kit/config"),
}
FILTER = "algorithm.filter_groups.enable"


def test_a_key_that_only_a_recipe_reads_is_unread_by_the_framework_s_own_start(schema_of):
    schema = schema_of(FILES)
    assert schema.entry_point("kit.main").keys[FILTER].read is False
    assert schema.entry_point("kit.main").keys["algorithm.gamma"].read is True
    assert schema.entry_point("recipe.dapo.main").keys[FILTER].read is True


@pytest.mark.parametrize(
    "other",
    [
        {"kit/engine.py": "def start(config):\n    Engine(**config.algorithm)\n"},
        {"kit/engine.py": "def start(config):\n    return config.algorithm.items()\n"},
        {"kit/engine.py": "def start(gamma,\n          filter_groups=None):\n    pass\n"},
        {"kit/engine.py": 'def start(part, kind):\n    return part[f"{kind}_groups"]\n'},
        {"examples/plug_in/reward.py": "def score(config):\n    config.filter_groups\n"},
        {"kit/trainer.py": "def fit(config):\n    hand_on(config.algorithm)\n"},
    ],
)
def test_a_key_that_may_be_reached_some_other_way_is_not_called_unread(schema_of, other):
    assert schema_of(FILES | other).entry_point("kit.main").keys[FILTER].read is None


def test_a_section_is_unread_once_the_function_that_carried_it_over_is_no_longer_called(schema_of):
    schema = schema_of(FILES | {"kit/main_old.py": main("migrate(config)")})
    entry = schema.entry_point("kit.main")
    assert entry.ignores("scoring.path") and entry.ignores("scoring.added.by_the_user")
    assert not entry.ignores("reward.scoring.path")
    assert not schema.entry_point("kit.main_old").ignores("scoring.path")


def test_a_recipe_may_import_a_folder_that_is_no_package(schema_of):
    importing = {"recipe/dapo/tools.py": "from . import other\n"}
    assert schema_of(FILES | importing).entry_point("recipe.dapo.main")


def test_a_registry_gives_closed_choices_and_a_recipe_adds_to_its_own(schema_of):
    registering = "@register_policy_loss({})\ndef loss():\n    pass\n"
    losses = 'import enum\nclass Kind(enum.Enum):\n    GSPO = "gspo"\n'
    schema = schema_of(
        FILES
        | {
            "kit/losses.py": losses
            + registering.format('"plain"')
            + registering.format("Kind.GSPO"),
            "recipe/dapo/losses.py": registering.format('"mine"'),
        }
    )
    key = schema.entry_point("kit.main").keys["algorithm.policy_loss"]
    assert (key.choices, key.choices_are_closed) == (("plain", "gspo"), True)
    assert "mine" in schema.entry_point("recipe.dapo.main").keys["algorithm.policy_loss"].choices


@pytest.mark.parametrize(
    ("before", "otherwise", "are_closed"),
    [
        ("pass", "raise ValueError", True),
        ("pass", "return 3", False),
        ('self.agg_mode = {True: "token"}.get(self.agg_mode)', "raise ValueError", False),
        ("assert self.agg_mode != OTHER", "raise ValueError", False),
    ],
)
def test_branches_close_the_choices_only_where_all_else_raises(
    entry_of, before, otherwise, are_closed
):
    branches = f"""
        def aggregate(self):
            {before}
            if self.agg_mode == "token":
                return 1
            elif self.agg_mode in ("sequence", "constant"):
                return 2
            else:
                {otherwise}
    """
    key = entry_of(FILES | {"kit/loss.py": branches}).keys["algorithm.agg_mode"]
    assert (key.choices, key.choices_are_closed) == (("token", "sequence", "constant"), are_closed)
