"""What the shipped profiles say of settings that are easily got wrong."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import uptake.catalog.profiles
from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.loading import load_executed, load_profile, profile_files
from uptake.configs.reading import read_config
from uptake.domain.objective import How
from uptake.objective.binding import bind, other_mode
from uptake.objective.causes import shown_keys
from uptake.objective.methods import is_kept_in_effect, methods_on
from uptake.objective.moves import merged_into, move
from uptake.objective.offers import OfferFinder
from uptake.objective.problems import failed_checks
from uptake.objective.rulebook import rulebook_for
from uptake.objective.tree_offers import TreeOfferMaker

METHODS = load_catalog().methods
VERL = "python -m verl.trainer.main_ppo "
OPENRLHF = "python -m openrlhf.cli.train_ppo_ray "
NEMO = "python examples/run_grpo.py "
SWIFT = "swift rlhf --rlhf_type grpo "
AREAL = "python examples/math/gsm8k_rl.py "
INSTRUCT = "python open_instruct/grpo_fast.py --beta 0"
RLINF = "python examples/reasoning/main_grpo.py "
CORRECTION = "algorithm.rollout_correction.rollout_"


@cache
def rulebook(framework, release):
    folder = Path(uptake.catalog.profiles.__file__).parent / "frameworks"
    profile = load_profile(folder / f"{framework}.toml")
    return rulebook_for(profile, next(t.commit for t in profile.trees if t.name == release), {})


def evaluated(framework, release, text):
    reading = read_config(text, "run.py" if framework == "trl" else "run.sh")
    return bind(rulebook(framework, release), reading).evaluation


@pytest.mark.parametrize(
    ("framework", "release", "text", "facets"),
    [
        (
            "verl",
            "v0.9.0",
            VERL + "actor_rollout_ref.actor.policy_loss.loss_mode=gspo",
            {"ratio": "sequence", "dual_clip": None, "aggregation": "sequence_mean"},
        ),
        (
            "verl",
            "v0.9.0",
            f"{VERL}{CORRECTION}is_threshold=0.5_5.0",
            {"sampler_correction": "none"},
        ),
        (
            "verl",
            "v0.9.0",
            f"{VERL}{CORRECTION}rs=token_k1 {CORRECTION}rs_threshold=0.5_4.0",
            {"correction_low": 0.25, "correction_high": 2},
        ),
        ("trl", "v1.9.0", 'GRPOConfig(loss_type="cispo", epsilon_high=5.0)', {"clip_high": 4}),
        ("trl", "v0.22.1", 'GRPOConfig(scale_rewards="group")', {"scale": "none"}),
        ("trl", "v0.22.2", 'GRPOConfig(scale_rewards="group")', {"scale": "group_std"}),
        (
            "trl",
            "v1.9.0",
            'GRPOTrainer(model, reward_funcs=[mine], args=GRPOConfig(loss_type="grpo"))',
            {"overlong": "none"},
        ),
        ("slime", "v0.3.1", "python train.py --eps-clip-c 3", {"dual_clip": None}),
        ("slime", "head", "python train.py --eps-clip-c 3", {"dual_clip": 3}),
        ("slime", "v0.3.1", "python train.py --kl-coef 0.1 --ref-load ref", {"kl_in": "none"}),
        (
            "openrlhf",
            "v0.9.5",
            OPENRLHF + "--policy_loss_type gspo --enable_vllm_is_correction",
            {"sampler_correction": "none", "aggregation": "sequence_mean"},
        ),
        ("nemo-rl", "v0.7.0", NEMO + "loss_fn.use_kl_in_reward=true", {"kl_in": "none"}),
        ("nemo-rl", "v0.6.0", NEMO + "loss_fn.use_kl_in_reward=true", {"kl_in": "loss"}),
        ("ms-swift", "v4.5.2", SWIFT + "--scale_rewards none", {"scale": "none"}),
        ("ms-swift", "v4.5.2", SWIFT + "--advantage_estimator rloo", {"kl_in": "reward"}),
        ("ms-swift", "v3.11.3", "megatron rlhf --rlhf_type grpo", {"kl_coefficient": 0.1}),
        ("areal", "v1.0.3", AREAL + "actor.use_decoupled_loss=true", {"correction_high": 5}),
        (
            "areal",
            "v1.0.4",
            AREAL + "actor.use_decoupled_loss=true",
            {"sampler_correction": "none"},
        ),
        (
            "skyrl",
            "head",
            "python -m my.main generator.sampling_params.max_generate_length=8",
            {"overlong": "none"},
        ),
        (
            "open-instruct",
            "v0.3.0",
            INSTRUCT,
            {"sampler_correction": "token_truncate", "scale": "none"},
        ),
        ("open-instruct", "v0.2.0", INSTRUCT, {"sampler_correction": "none", "scale": "group_std"}),
        (
            "rlinf",
            "v0.3",
            RLINF + "algorithm.loss_agg_func=token-mean",
            {"aggregation": "sequence_mean"},
        ),
        (
            "rlinf",
            "v0.2",
            RLINF + "+algorithm.importance_sampling_fix=true",
            {"sampler_correction": "other"},
        ),
    ],
)
def test_facets(framework, release, text, facets):
    objective = evaluated(framework, release, text).objective
    assert {name: objective[name] for name in facets} == facets


@pytest.mark.parametrize(
    ("framework", "release", "method", "needed"),
    [
        ("verl", "v0.9.0", "icepop", f"{CORRECTION}is=token"),
        ("verl", "v0.7.0", "icepop", f"{CORRECTION}is=token"),
        ("verl", "v0.9.0", "overlong-shaping", "reward.reward_manager.name=dapo"),
        ("verl", "v0.9.0", "r3", "model_engine=megatron"),
        ("verl", "v0.9.0", "remax", "trainer.use_v1=false"),
        ("verl", "v0.6.1", "dapo", "reward_model.overlong_buffer.penalty_factor=1.0"),
        ("trl", "v1.9.0", "tis", "use_vllm=True"),
        ("slime", "v0.3.1", "reinforce-plus-plus", "--normalize-advantages"),
        ("nemo-rl", "v0.7.0", "tis", "loss_fn.use_importance_sampling_correction=true"),
        ("nemo-rl", "v0.7.0", "gspo", "loss_fn.token_level_loss=false"),
        ("ms-swift", "v4.5.2", "cispo", "--epsilon_high 5.0"),
        ("areal", "v1.0.4", "icepop", "actor.use_decoupled_loss: true"),
        ("skyrl", "skyrl-v0.3.0", "adaptive-kl", "trainer.algorithm.use_kl_loss=false"),
        ("roll", "v0.3.0", "clip-higher", "use_pg_clip_range: true"),
        ("roll", "v0.1.3", "dynamic-sampling", "is_use_additional_prompts: true"),
        ("open-instruct", "v0.2.0", "dynamic-sampling", "--async_steps 4"),
        ("rlinf", "v0.3", "entropy-bonus", "algorithm.calculate_entropy=true"),
        ("prime-rl", "v0.8.0", "dr-grpo", "orchestrator.group_size = 8"),
    ],
)
def test_blocks_have_their_companions(framework, release, method, needed):
    offer = OfferFinder(rulebook(framework, release), METHODS).offer(method)
    assert offer.is_whole
    assert needed in [line.text for line in offer.block.lines if line.is_required]


@pytest.mark.parametrize(
    ("framework", "method"),
    [
        ("trl", "grpo"),
        ("ms-swift", "k3"),
        *((name, "token-level-loss") for name in ("openrlhf", "areal", "prime-rl")),
    ],
)
def test_built_in_methods_are_always_on(framework, method):
    assert OfferFinder(rulebook(framework, "head"), METHODS).offer(method).how is How.ALWAYS_ON


@pytest.mark.parametrize(("release", "is_on"), [("v0.6.0", False), ("v0.7.0", True)])
def test_the_default_kl_term_of_nemo_gained_the_gradient_of_its_weight(release, is_on):
    assert ("unbiased-kl" in methods_on(evaluated("nemo-rl", release, NEMO), METHODS)) is is_on


def test_cispo_with_a_useless_cap_is_still_cispo():
    run = evaluated("ms-swift", "v4.5.2", SWIFT + "--loss_type cispo")
    assert "cispo" in methods_on(run, METHODS) and run.failed_checks


def test_the_product_ratio_of_rloo_is_no_gspo():
    assert set(methods_on(evaluated("trl", "v1.9.0", "RLOOConfig(beta=0.1)"), METHODS)) == {"rloo"}


def test_a_recipe_that_lacks_its_surrogate_does_not_lend_its_bounds_to_another():
    offer = OfferFinder(rulebook("openrlhf", "v0.11.0"), METHODS).offer("scalerl")
    assert "surrogate" in offer.lacking
    assert (offer.objective["clip_low"], offer.objective["clip_high"]) == (0.2, 0.2)


def test_a_recipe_does_not_hand_the_run_to_an_unread_program_for_one_part():
    offer = OfferFinder(rulebook("skyrl", "skyrl-v0.3.0"), METHODS).offer("scalerl")
    assert offer.lacking == ["fp32-lm-head"]
    assert "override_entrypoint" not in offer.block.text


@pytest.mark.parametrize(("framework", "release"), [("verl", "v0.7.0"), ("skyrl", "skyrl-v0.3.0")])
def test_icepop_weighs_what_it_keeps_by_the_whole_ratio(framework, release):
    objective = OfferFinder(rulebook(framework, release), METHODS).offer("icepop").objective
    assert (objective["kept_weight"], objective["kept_cap"]) == ("token_ratio", None)


def test_the_unbiased_kl_of_a_recipe_is_that_of_k3():
    offer = OfferFinder(rulebook("slime", "v0.3.1"), METHODS).offer("deepseek-v3-2")
    assert "--kl-loss-type k3" in offer.block.text


def test_a_length_penalty_in_trl_is_given_its_lengths():
    offer = OfferFinder(rulebook("trl", "v1.9.0"), METHODS).offer("magistral")
    assert "(max_completion_len=20480, soft_punish_cache=4096)" in offer.block.text


def test_a_large_group_in_ms_swift_gets_a_batch_that_holds_it():
    offer = OfferFinder(rulebook("ms-swift", "v4.5.2"), METHODS).offer("dapo")
    assert "--gradient_accumulation_steps 16" in offer.block.text


def test_a_correction_moves_to_ms_swift_without_another_kernel():
    tis = evaluated("trl", "v1.9.0", 'GRPOConfig(use_vllm=True, scale_rewards="batch")').objective
    moved = move(tis, [], rulebook("ms-swift", "v4.5.2"), METHODS)
    assert "--rollout_importance_sampling_mode sequence_mask" in moved.block.text
    assert "liger" not in moved.block.text


def test_a_method_that_is_on_already_keeps_the_default_coefficient():
    offer = OfferFinder(rulebook("ms-swift", "v4.5.2"), METHODS).offer("k3")
    assert [line.key for line in offer.block.lines] == ["--rlhf_type"]


def test_a_default_that_a_key_can_replace_is_an_option():
    offer = OfferFinder(rulebook("trl", "v1.9.0"), METHODS).offer("token-level-loss")
    assert offer.how is How.OPTION


GSPO_IN_NEMO = (
    f"{NEMO}loss_fn.sequence_level_importance_ratios=true loss_fn.token_level_loss=false "
    "loss_fn.ratio_clip_min=3e-4 loss_fn.ratio_clip_max=4e-4"
)
MASKED_IN_VERL = (
    f"{VERL}algorithm.adv_estimator=grpo actor_rollout_ref.rollout.n=8 {CORRECTION}is=token "
    f"{CORRECTION}rs=seq_mean_k1 {CORRECTION}rs_threshold=0.99_1.01"
)
UNCAPPED_IN_NEMO = NEMO + "loss_fn.use_importance_sampling_correction=true"
MASKED_IN_AREAL = (
    f"{AREAL}actor.kl_ctl=0 actor.use_decoupled_loss=true actor.rejection_sampling.upper=5"
)
LATEST = {"verl": "v0.9.0", "trl": "v1.9.0", "nemo-rl": "v0.7.0", "areal": "v1.0.4"}
LATEST |= {"slime": "v0.3.1", "rlinf": "v0.3", "skyrl": "skyrl-v0.3.0", "ms-swift": "v4.5.2"}


@pytest.mark.parametrize(
    ("source", "text", "target", "written", "told"),
    [
        # Not RLOOTrainer, whose product of ratios these bounds would always clip.
        ("nemo-rl", GSPO_IN_NEMO, "trl", "epsilon=0.0003", "baseline"),
        ("nemo-rl", GSPO_IN_NEMO, "verl", "adv_estimator=grpo", "baseline"),
        ("verl", MASKED_IN_VERL, "trl", "clip_max=3.0", "correction_high"),
        ("verl", MASKED_IN_VERL, "skyrl", "token_tis_ratio_clip_high=2.0", None),
        ("verl", MASKED_IN_VERL, "verl", "rs_threshold=0.99_1.01 ", None),
        ("verl", MASKED_IN_VERL, "areal", "level: sequence", "kept_weight"),
        ("trl", "RLOOConfig(beta=0.05)", "slime", "--kl-loss-type k3", "kl_estimator"),
        ("trl", "RLOOConfig(beta=0.05)", "rlinf", "grpo-megatron", "baseline"),
        ("trl", 'GRPOConfig(scale_rewards="batch")', "verl", "plus_baseline", "spread_of"),
        ("trl", 'GRPOConfig(scale_rewards="batch")', "ms-swift", "--scale_rewards batch", None),
        ("trl", "AsyncGRPOConfig()", "slime", "--use-rollout-logprobs", "token_mean_over"),
        ("nemo-rl", UNCAPPED_IN_NEMO, "verl", "rollout_is=token", "sampler_correction"),
        ("areal", MASKED_IN_AREAL, "skyrl", "token_mask_is_threshold_low=0 ", "baseline"),
        ("trl", "PPOConfig(missing_eos_penalty=1.0)", "areal", "is_critic: true", "overlong"),
        ("trl", "GRPOConfig()", "areal", "recompute_logprob: true", None),
    ],
)
def test_a_move_carries_a_convention_or_names_it(source, text, target, written, told):
    objective = evaluated(source, LATEST[source], text).objective
    moved = move(objective, [], rulebook(target, LATEST[target]), METHODS)
    assert written in moved.block.text
    named = [difference.facet for difference in moved.differences]
    assert told in named if told else named == []


def test_a_distillation_run_moves_to_the_trainer_that_has_a_teacher():
    text = f"{VERL}distillation.enabled=true distillation.distillation_loss.use_task_rewards=false"
    objective = evaluated("verl", "v0.9.0", text).objective
    moved = move(objective, ["on-policy-distillation"], rulebook("nemo-rl", "v0.7.0"), METHODS)
    assert moved.block.entry == "examples/run_distillation.py"


def test_the_key_that_chooses_a_value_is_shown_before_its_switch():
    run = evaluated("verl", "v0.9.0", VERL + "actor_rollout_ref.actor.use_kl_loss=true")
    assert shown_keys(run, "kl_estimator")[0] == "kl_loss_type"


@pytest.mark.parametrize(
    ("framework", "method", "lacks"),
    [
        ("areal", "dapo", ["Dynamic sampling together with the rest"]),
        ("slime", "dapo", ["Overlong penalty"]),
        ("nemo-rl", "dr-grpo", ["Loss averaged as (constant)"]),
    ],
)
def test_a_recipe_says_what_its_block_lacks(framework, method, lacks):
    offer = TreeOfferMaker(METHODS, {}).offer(rulebook(framework, LATEST[framework]), method)
    assert list(offer.enable.lacks.values()) == lacks


@pytest.mark.parametrize("framework", load_executed())
def test_the_blocks_that_were_run_are_still_those_that_are_given(framework):
    """If not, run benchmarks.executed again."""
    ran, name = load_executed()[framework], profile_files()[framework.casefold()].stem
    latest = [t.name for t in rulebook(name, "head").anchored.trees if t.name in ran][-1]
    maker = TreeOfferMaker(METHODS, ran)
    assert {maker.offer(rulebook(name, latest), slug).basis for slug in ran[latest]} == {"executed"}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("loss_agg_mode=token_mean", [("error", "token-mean")]),
        ("loss_agg_mode=seq-mean-token-sum", []),
        ("kl_loss_type=k4 actor_rollout_ref.actor.use_kl_loss=true", [("error", None)]),
    ],
)
def test_a_value_that_no_schema_lists_is_checked_by_the_profile(typed, expected):
    rules, reading = (
        rulebook("verl", "v0.9.0"),
        read_config(f"{VERL}actor_rollout_ref.actor.{typed}"),
    )
    problems = failed_checks(rules, bind(rules, reading), reading)
    assert [(one.severity, one.use) for one in problems] == expected


def test_a_command_left_in_another_mode_is_told_what_it_lacks():
    rules, reading = rulebook("ms-swift", "v4.5.2"), read_config("swift rlhf --num_generations 8")
    assert (bind(rules, reading), other_mode(rules, reading)) == (None, "--rlhf_type grpo")


def test_an_upgrade_overrules_what_the_users_own_keys_now_turn_on():
    text = "GRPOConfig(use_vllm=True)"
    before, after = (evaluated("trl", release, text) for release in ("v0.19.0", "v1.9.0"))
    moved = merged_into(move(before.objective, [], rulebook("trl", "v1.9.0"), METHODS), after)
    assert "use_vllm=True" in moved.block.text
    assert evaluated("trl", "v1.9.0", moved.block.text).objective["sampler_correction"] == "none"


@pytest.mark.parametrize(
    ("before", "after", "is_kept"),
    [
        ("token_mask", {"sampler_correction": "token_mask"}, True),
        ("token_mask", {"sampler_correction": "token_truncate"}, False),
        ("token_mask", {}, False),
        ("other", {"sampler_correction": "other"}, False),
    ],
)
def test_a_method_is_kept_without_its_name_where_its_facets_are(before, after, is_kept):
    old = {"surrogate": "clipped", "sampler_correction": before}
    new = {"surrogate": "clipped"} | after
    assert is_kept_in_effect(METHODS["decoupled-ppo"], old, new) is is_kept


def test_a_default_that_crashes_is_an_error_only_in_a_whole_command():
    rules = rulebook("verl", "v0.6.1")
    command = read_config("python -m recipe.dapo.main_dapo algorithm.filter_groups.enable=false")
    bound, file = bind(rules, command), replace(command, programs=[])
    found = ([one.severity for one in failed_checks(rules, bound, r)] for r in (command, file))
    assert list(found) == [["error"], ["warning"]]


def test_a_moved_length_follows_the_users_limit_and_not_an_example():
    plain = evaluated("verl", "v0.9.0", VERL + "algorithm.adv_estimator=rloo").objective
    penalty = {"overlong_limit": 2048, "overlong_buffer": 512, "overlong_factor": 1}
    objective = plain | penalty | {"overlong": "penalty", "group_size": 8}
    text = move(objective, [], rulebook("verl", "v0.9.0"), METHODS).block.text
    assert "data.max_response_length=2048" in text.split()
