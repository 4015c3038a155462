import pytest

from tests.support.schemas import entry_point, key
from uptake.domain.schema import OpenPart, Schema, SchemaVariant
from uptake.renames.key_changes import counterpart, key_changes, with_variants


def changes(before, after, **context):
    found = key_changes(before, after, **context)
    return [(change.kind, change.name, change.after and change.after.name) for change in found]


def test_each_kind_of_change_is_told_worst_first():
    before = entry_point(key("max_prompt_length", 512), key("mode", "server"), key("actor.kl_coef"))
    after = entry_point(key("mode", "colocate"), key("actor.loss.kl_coef"), key("seed", 1))
    assert changes(before, after) == [
        ("removed", "max_prompt_length", None),
        ("renamed", "actor.kl_coef", "actor.loss.kl_coef"),
        ("default_changed", "mode", "mode"),
        ("added", "seed", "seed"),
    ]


def test_a_renamed_key_may_change_its_default_too():
    before, after = entry_point(key("--kl_coef", 0.1)), entry_point(key("--algo.kl_coef", 0.2))
    assert [kind for kind, *_ in changes(before, after)] == ["renamed", "default_changed"]


def test_a_key_that_is_no_longer_read_points_to_the_spelling_that_stood_beside_it():
    new = key("reward.custom_function.path")
    before = entry_point(key("custom_function.path"), new)
    after = entry_point(key("custom_function.path", read=False), new)
    assert changes(before, after) == [("ignored", "custom_function.path", new.name)]


def test_a_rename_is_followed_through_the_releases_between():
    names = ["actor.clip_high", "actor.loss.clip_high", "loss.clip_high"]
    first, middle, last = (entry_point(key(name)) for name in names)
    assert changes(first, last, between=[middle]) == [("renamed", names[0], names[2])]


def test_what_we_cannot_tell_is_no_change():
    before = entry_point(
        key("learning_rate", 1e-6, redeclared=True),
        key("workers", 4),
        key("beta", 0),
        key("--old-name"),
        key("lost", path="broken.py"),
    )
    after = entry_point(
        key("workers", default_is_known=False),
        key("beta", 0.0),
        key("--other", aliases=("--old-name",)),
        open_parts=(OpenPart("", "TrainingArguments"),),
    )
    assert changes(before, after, unread_files=["broken.py"]) == []


def test_other_punctuation_is_a_rename_and_a_key_that_became_a_section_is_no_removal():
    before = entry_point(key("--eps_clip"), key("filter_groups"), key("skip._target_", "A"))
    after = entry_point(key("--eps-clip"), key("filter_groups.enable"), key("skip._target_", "B"))
    assert changes(before, after) == [
        ("renamed", "--eps_clip", "--eps-clip"),
        ("added", "filter_groups.enable", "filter_groups.enable"),
    ]


def test_a_key_that_moves_into_a_variant_is_not_removed():
    variant = SchemaVariant("engine", "fsdp", {"shards": key("shards", 2)})
    after = with_variants(entry_point(variants=(variant,)))
    assert changes(entry_point(key("shards", 2)), after) == []


def test_an_entry_point_is_followed_when_its_file_moves():
    moved, other = entry_point(name="pkg.cli.train_ppo"), entry_point(name="pkg.cli.train_dpo")
    assert counterpart(entry_point(name="examples.train_ppo"), Schema((other, moved))) == moved
    assert counterpart(entry_point(name="examples.train_kto"), Schema((other, moved))) is None
    script = entry_point(name="examples/train_ppo.py", path="examples/train_ppo.py", kind="script")
    assert counterpart(script, Schema((other, moved))) == moved


def test_a_recipe_that_is_gone_did_not_move_to_a_namesake_that_stood_beside_it():
    main, recipe = entry_point(name="pkg.main_ppo"), entry_point(name="recipe.mine.main_ppo")
    assert counterpart(recipe, Schema((main,)), own=Schema((main, recipe))) is None


def test_a_flag_that_is_filed_under_a_section_is_told_from_its_neighbours_by_its_default():
    before = entry_point(key("--actor_learning_rate", 1e-6), key("--async_train", False))
    after = entry_point(
        key("--actor.adam.lr", 1e-6),
        key("--actor.muon.lr", 0.02),
        key("--train.async_enable", False),
    )
    assert changes(before, after)[:2] == [
        ("renamed", "--actor_learning_rate", "--actor.adam.lr"),
        ("renamed", "--async_train", "--train.async_enable"),
    ]


def test_a_renamed_section_takes_its_keys_along_but_not_to_another_model():
    def section(name):
        return entry_point(*(key(f"{name}.{leaf}", 1) for leaf in ("mode", "workers", "parser")))

    moved = changes(section("rollout.openai"), section("rollout.agent"))
    assert moved[0] == ("renamed", "rollout.openai.mode", "rollout.agent.mode")
    assert {kind for kind, *_ in changes(section("actor.lora"), section("critic.lora"))} == {
        "removed",
        "added",
    }


def test_a_key_that_passed_to_training_arguments_is_not_removed():
    before = entry_point(key("--learning_rate"), key("--max_prompt_length"))
    after = entry_point(open_parts=(OpenPart("", "transformers.Seq2SeqTrainingArguments"),))
    assert changes(before, after) == [("removed", "--max_prompt_length", None)]


def test_a_forwarding_key_points_to_the_name_in_the_section_that_it_became():
    new = key("reward.reward_manager.name", "naive")
    before = entry_point(key("reward_model.reward_manager"), new)
    after = entry_point(key("reward_model.reward_manager", read=False), new)
    assert changes(before, after) == [("ignored", "reward_model.reward_manager", new.name)]


def test_the_same_name_that_stood_beside_it_wins_over_a_like_one_that_is_new():
    same, like = key("reward.rollout.gpu_memory_use"), key("reward.rollout.spare_gpu_memory_use")
    before = entry_point(key("rollout.gpu_memory_use"), same)
    assert changes(before, entry_point(same, like))[0] == (
        "renamed",
        "rollout.gpu_memory_use",
        same.name,
    )


def test_a_key_is_known_again_by_its_help_text_or_a_rare_default_within_its_model():
    def model(name):
        return key(name, help_digest="model")

    def folder(name):
        return key(name, "./ckpt", help_digest="folder")

    before = entry_point(model("--pretrain"), model("--critic_pretrain"), folder("--save"))
    after = entry_point(model("--critic.path"), model("--actor.path"), folder("--output"))
    assert changes(before, after) == [
        ("renamed", "--critic_pretrain", "--critic.path"),
        ("renamed", "--pretrain", "--actor.path"),
        ("renamed", "--save", "--output"),
    ]


def test_a_key_that_is_now_given_for_each_model_was_the_actors():
    after = entry_point(key("--critic.max_norm", 1), key("--actor.max_norm", 1))
    assert changes(entry_point(key("--max_norm", 1)), after)[0][2] == "--actor.max_norm"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (key("--no_bias_dropout_fusion", False), key("--bias_dropout_fusion", True)),
        (key("--keep", False, help_digest="a"), key("--no_drop", False, help_digest="a")),
        (key("actor.group_reward_norm", False), key("actor.reward_norm", None)),
    ],
)
def test_a_key_whose_value_would_mean_something_else_is_no_successor(old, new):
    assert changes(entry_point(old), entry_point(new))[0] == ("removed", old.name, None)
