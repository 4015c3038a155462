"""Where no profile holds, methods are recognised by the settings that were detected."""

from dataclasses import replace

import pytest

from tests.support import sample_findings as sample
from tests.support.sample_findings import LOSS_MODE, TRL, TRL_TAGS, VERL, VERL_TAGS, setting
from uptake.domain.errors import InputError
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Tier
from uptake.queries.explain.answer import explain
from uptake.queries.framework.targets import find_target
from uptake.store.rows import as_row, insert_all
from uptake.store.tables.findings import ReleaseStateRow

CORE = "python -m verl.trainer.main_ppo "


def call(key, value, default):
    return Setting(key, value, f"GRPOConfig({key}={value})", default)


def states(slug, framework, tags, *settings, tier=Tier.CORE):
    return [replace(each, tier=tier) for each in sample.states(slug, framework, tags, *settings)]


@pytest.fixture
def read(engine, sample_reader):
    mode, cap = "vllm_importance_sampling_mode", "vllm_importance_sampling_cap"
    correct = call("vllm_importance_sampling_correction", "true", "True")
    truncate = call(mode, "token_truncate", "sequence_mask")
    new_cap = call("vllm_importance_sampling_clip_max", "2.0", "3.0")
    groups = setting("algorithm.filter_groups.enable", "true", "False")
    mean = setting("actor.loss_agg_mode", "token-mean", "token-mean")
    trainer = Setting("trainer", "GRPOTrainer", "GRPOTrainer(...)")
    script = Setting("entrypoint", "scripts/grpo.py", "python scripts/grpo.py")
    default = {"tier": Tier.DEFAULT}
    rows = [
        *states("clip-higher", VERL, VERL_TAGS, setting("actor.clip_ratio_high", "0.28", "0.2")),
        *states("dynamic-sampling", VERL, VERL_TAGS[:-1], groups, tier=Tier.RECIPE),
        *states("dynamic-sampling", VERL, VERL_TAGS[-1:], groups),
        *states("token-level-loss", VERL, VERL_TAGS, mean, **default),
        *states("token-level-loss", TRL, TRL_TAGS, call("loss_type", "dapo", "grpo")),
        *states("grpo", TRL, TRL_TAGS[:1], call("loss_type", "plain", "other"), trainer),
        *states("grpo", TRL, TRL_TAGS[1:], call("kind", "grpo", "other"), trainer, script),
        *states("cispo", TRL, TRL_TAGS, call("loss_type", "cispo", "grpo")),
        *states("tis", TRL, TRL_TAGS[:1], correct, call(cap, "2.0", "2.0"), **default),
        *states("tis", TRL, TRL_TAGS[1:], truncate, correct, new_cap, call(cap, "2.0", "None")),
        *states("mis", TRL, TRL_TAGS[1:], call(mode, "sequence_mask", "sequence_mask"), **default),
    ]
    with engine.begin() as connection:
        more = [sample.method("token-level-loss", "Token-level loss"), sample.method("mis", "MIS")]
        sample.add_methods(connection, [*more, sample.method("grpo", "GRPO")])
        insert_all(connection, ReleaseStateRow, map(as_row, rows))

    def read(text, framework, to=None):
        with sample_reader.open() as snapshot:
            target = find_target(snapshot, to) if to else None
            return explain(snapshot, text, find_target(snapshot, framework), target)

    return read


def slugs(methods):
    return [each.method for each in methods]


def problems(keys):
    return [(each.problem, each.key, each.use) for each in keys]


def test_a_method_comes_with_its_line_and_the_fixes_that_the_release_lacks(read):
    script = f"loss=gspo\n{CORE}\\\n  {LOSS_MODE}=$loss"
    (gspo,) = read(script, "verl@0.6.1").methods
    assert (gspo.method, gspo.turned_on_by[0].line, gspo.doubt) == ("gspo", 3, None)
    assert [fix.first_release for fix in gspo.fixes] == ["v0.7.0"]
    assert read(script, "verl@0.7.0").methods[0].fixes == []
    assert read(script, "verl").methods[0].fixes == []


def test_off_values_turn_nothing_on(read):
    cases = {
        "actor.clip_ratio_high=0.28": ["clip-higher"],
        "actor.clip_ratio_high=0.2": [],
        "actor.clip_ratio_high=4e-4 actor.clip_ratio_low=3e-4": ["clip-higher"],
        "actor.clip_ratio_high=0.28 actor.clip_ratio_high=0.2": [],
        "algorithm.filter_groups.enable=True": ["dynamic-sampling"],
        "algorithm.filter_groups.enable=False algorithm.filter_groups.metric=acc": [],
        "correction.rollout_is=null cap=5": [],
        "eps_clip_c=0": [],
    }
    assert {text: slugs(read(CORE + text, "verl@0.8.0").methods) for text in cases} == cases


def test_a_switch_turns_on_only_what_its_mode_chooses(read):
    text = "vllm_importance_sampling_correction: true"
    assert slugs(read(text, "trl@0.19.0").methods) == ["tis"]
    assert slugs(read(text, "trl@0.20.0").methods) == []


def test_an_old_key_is_renamed_or_deprecated(read):
    answer = read(CORE + "algorithm.rollout_is=true", "verl@0.7.0")
    assert answer.methods == []
    renamed = [("renamed", "algorithm.rollout_is", "correction.rollout_is=token")]
    assert problems(answer.keys) == renamed
    upgrade = read(CORE + "algorithm.rollout_is=true", "verl@0.6.0", "verl@0.7.0")
    assert (upgrade.keys, problems(upgrade.to.keys)) == ([], renamed)
    (key,) = read("GRPOConfig(vllm_importance_sampling_cap=2.5)", "trl@0.20.0").keys
    assert (key.problem, key.use) == (
        "deprecated",
        "GRPOConfig(vllm_importance_sampling_clip_max=2.5)",
    )


def test_a_trainer_selects_a_method_but_a_shared_entry_point_does_not(read):
    assert slugs(read("GRPOTrainer(model)", "trl@0.20.0").methods) == ["grpo"]
    assert read("python scripts/grpo.py --kind other", "trl@0.20.0").methods == []


def test_a_value_that_moved_to_another_key_is_renamed_though_its_key_stays(read):
    keys = read("loss_type: plain", "trl@0.20.0").keys
    assert problems(keys) == [("renamed", "loss_type", "GRPOConfig(kind=grpo)")]
    assert read("loss_type: dapo", "trl@0.20.0").keys == []


def test_what_a_release_lacks_is_told_from_what_we_have_not_read(read):
    (key,) = read(f"{LOSS_MODE}=cispo", "verl@0.6.1").keys
    assert (key.problem, key.note) == (
        "unavailable",
        "CISPO is not in verl v0.6.1. First in v0.7.0.",
    )
    assert (
        "not read this release's keys" in read(f"{LOSS_MODE}=cispo", "fresh").not_checked[0].reason
    )
    moved = read(f"{LOSS_MODE}=cispo", "verl@0.7.0", "fresh").to
    assert (moved.lost, slugs(moved.undecided)) == ([], ["cispo"])


def test_what_is_not_certain_says_so(read):
    branch = read(f"if x; then m=gspo; fi\nrun {LOSS_MODE}=$m", "verl@0.7.0")
    assert "branch" in branch.methods[0].doubt
    assert (
        "not read what that value"
        in read("run actor.clip_ratio_high=0.3", "verl@0.7.0").methods[0].doubt
    )
    groups = read("algorithm.filter_groups.enable: true", "verl@0.6.1")
    assert "recipe" in groups.methods[0].doubt
    hidden = read("run data.path=$HOME actor.clip_ratio_high=$(cat x)", "verl@0.7.0")
    assert hidden.methods == []
    unread = [("actor.clip_ratio_high=$(cat x)", True), ("data.path=$HOME", False)]
    assert [(each.text, each.matters) for each in hidden.unread] == unread


def test_a_yaml_key_without_a_space_is_listed_as_not_read(read):
    config = (
        "algorithm:  # A typo follows.\n  adv_estimator:grpo\ndevice: cuda:0\nactor:\n  lr: 1\n"
    )
    [gap] = read(config, "verl@0.7.0").unread
    assert (gap.text, gap.matters) == ("algorithm: adv_estimator:grpo", True)
    assert "space after its colon" in gap.reason


def test_a_move_without_profiles_gives_settings_and_carries_no_number(read):
    script = f"{CORE} actor.clip_ratio_high=0.3 eps_clip_c=10 {LOSS_MODE}=cispo"
    move = read(script, "verl@0.7.0", "trl@0.19.0").to
    assert {kept.settings[0].text for kept in move.kept} == {
        "epsilon_high=0.28",
        "GRPOConfig(loss_type=cispo)",
    }
    assert "yours to add" in move.kept[0].note
    assert (slugs(move.lost), move.config) == (["dual-clip"], None)


def test_prose_and_too_many_settings_are_refused(read):
    with pytest.raises(InputError, match="No setting was found"):
        read("Dear colleague, hello", "verl")
    with pytest.raises(InputError, match="over 5,000 settings"):
        read(" ".join(f"--k{n}" for n in range(5001)), "verl")
