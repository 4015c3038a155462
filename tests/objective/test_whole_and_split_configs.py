"""Configs that leave a part out: a section's own file, a default that needs companions."""

import pytest
import yaml

from tests.objective.test_shipped_answers import METHODS, rulebook
from uptake.configs.reading import read_config
from uptake.objective.binding import bind
from uptake.objective.moves import move
from uptake.objective.offers import OfferFinder


def bound(framework, release, text, file):
    return bind(rulebook(framework, release), read_config(text, file))


def test_an_orchestrator_file_says_nothing_of_the_loss():
    objective = bound("prime-rl", "v0.4.0", "rollouts_per_example = 16", "orch.toml").objective
    assert (objective["group_size"], objective["baseline"]) == (16, "group_mean")
    assert not objective.keys() & {"surrogate", "ratio", "sampler_correction"}


def test_an_evaluation_with_the_same_keys_is_no_orchestrator():
    assert bound("prime-rl", "v0.4.0", "rollouts_per_example = 4", "eval/single_env.toml") is None


def test_a_trainer_file_says_nothing_of_the_advantage():
    text = "[loss]\ntoken_mask_high = 4\nteacher_tau = 1"
    config = bound("prime-rl", "v0.4.0", text, "rl/train.toml")
    assert config.objective["correction_high"] == 4
    assert not config.objective.keys() & {"baseline", "scale", "group_size"}
    assert config.evaluation.failed_checks == []


@pytest.mark.parametrize(
    ("release", "strategy"), [("v0.2.1", "deepspeed_train"), ("v0.3.0", "fsdp2_train")]
)
def test_a_move_to_a_default_critic_lays_it_out(release, strategy):
    written = move({"baseline": "value_model"}, [], rulebook("roll", release), METHODS)
    critic = yaml.safe_load(written.block.text)["critic"]
    assert critic["strategy_args"]["strategy_name"] == strategy
    assert critic["model_args"]["model_type"] == "trl"


def test_roll_refuses_a_critic_on_megatron():
    text = "critic:\n  strategy_args:\n    strategy_name: megatron_train\n"
    failed = bound("roll", "v0.3.0", text, "ppo.yaml").evaluation.failed_checks
    assert [(check.key, check.severity) for check in failed] == [("critic_backend", "error")]


@pytest.mark.parametrize(
    ("backend", "line", "dual_clip"),
    [("fsdp", "", 3), ("fsdp", "  clip_ratio_c: null\n", None), ("megatron", "", None)],
)
def test_the_dual_clip_of_rlinf_depends_on_the_back_end(backend, line, dual_clip):
    text = f"actor:\n  training_backend: {backend}\nalgorithm:\n  adv_type: grpo\n{line}"
    assert bound("rlinf", "v0.3", text, "run.yaml").objective["dual_clip"] == dual_clip


def test_a_filter_is_not_moved_under_the_token_mean_of_roll():
    wish = {"aggregation": "token_mean", "sampler_correction": "token_mask"}
    written = move(wish, [], rulebook("roll", "v0.3.0"), METHODS)
    assert not ("token-mean\n" in written.block.text and "filters" in written.block.text)
    assert {one.facet for one in written.differences} & wish.keys()


@pytest.mark.parametrize("method", ["icepop", "mis"])
def test_the_filter_blocks_of_roll_name_a_mean_that_heeds_them(method):
    offer = OfferFinder(rulebook("roll", "v0.3.0"), METHODS).offer(method)
    assert "loss_agg_mode: seq-mean-token-mean" in offer.block.text
