"""A step of each of verl's trainers, from sampling up to the update."""

import inspect
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import numpy as np
import torch
from omegaconf import OmegaConf
from tensordict import TensorDict
from verl.protocol import DataProto
from verl.trainer.ppo import core_algos, ray_trainer

from benchmarks.executed.batch import ROWS
from benchmarks.executed.drivers.stand_ins import (
    finish,
    hollow,
    same,
    until_finished,
)

MAIN = "verl.trainer.main_ppo"
GDPO_KEYS = ("accuracy_reward", "format_reward")


def step(entry, config, batch, sampled):
    group_size = config.actor_rollout_ref.rollout.n
    parts = dict(zip(GDPO_KEYS, batch.reward_parts.T.tolist(), strict=True))
    parts = parts if config.algorithm.adv_estimator == "gdpo" else {}

    def generate(prompts):
        meta = {"timing": {}, "reward_extra_keys": list(parts)}
        rows = torch.arange(len(prompts)) % ROWS
        labels = {name: np.array(part)[rows] for name, part in parts.items()}
        is_flat = batch.draw()
        if entry != MAIN:
            labels["acc"] = batch.rewards.numpy()[rows] * (not is_flat)
        if "reward" in config or "use_reward_loop" in config.reward_model:
            labels["multi_modal_inputs"] = [{}] * len(rows)
        tables = {name: table[rows] for name, table in sampled.items()}
        is_sampled = prompts.non_tensor_batch.get("__do_sample__", [True] * len(rows))
        is_greedy = ~torch.tensor(is_sampled) | (prompts.meta_info.get("do_sample") is False)
        tables["rm_scores"] *= not is_flat
        tables["rm_scores"][is_greedy] = torch.eye(batch.mask.shape[1])[0] * batch.greedy_reward
        return DataProto.from_dict(tables, labels, meta)

    def score(data, return_dict=False):
        scores = data.batch["rm_scores"]
        return {"reward_tensor": scores, "reward_extra_info": {}} if return_dict else scores

    def giving(**tables):
        return lambda _: DataProto.from_dict(tables)

    workers = MagicMock(generate_sequences=generate, update_actor=finish, update_critic=finish)
    extras = {}
    if config.actor_rollout_ref.actor.get("calculate_sum_pi_squared"):
        extras["sum_pi_squared"] = batch.mask / 2
    workers.compute_log_prob = giving(old_log_probs=batch.old, entropys=batch.mask, **extras)
    workers.compute_ref_log_prob = giving(ref_log_prob=batch.reference)
    workers.compute_values = giving(values=batch.values)
    prompts = batch.prompt_ids[::group_size]
    columns = dict.fromkeys(("input_ids", "attention_mask", "position_ids", "filler"), prompts)
    columns["raw_prompt_ids"] = np.zeros(len(prompts), dtype=object)
    config.data.train_batch_size = len(prompts)
    recipe = None if entry == MAIN else import_module("recipe.dapo.dapo_ray_trainer")
    trainer = hollow(
        recipe.RayDAPOTrainer if recipe else ray_trainer.RayPPOTrainer,
        **dict.fromkeys(("actor_rollout_wg", "ref_policy_wg", "critic_wg"), workers),
        **dict.fromkeys(("_load_checkpoint", "_balance_batch", "_start_profiling"), MagicMock()),
        **dict.fromkeys(("use_rm", "use_reward_loop", "async_rollout_mode"), False),
        **dict.fromkeys(("_update_actor", "_update_critic"), finish),
        config=config,
        async_rollout_manager=workers,
        train_dataloader=[columns] * 2,
        total_training_steps=2,
        reward_fn=score,
        use_reference_policy=True,
        use_critic=config.algorithm.adv_estimator == "gae",
        kl_ctrl_in_reward=core_algos.get_kl_controller(config.algorithm.kl_ctrl),
        _validate=lambda: {"skipped": 1},
        _get_gen_batch=lambda data: data.pop(["input_ids", "attention_mask", "position_ids"]),
        _compute_old_log_prob=lambda data: (workers.compute_log_prob(data), 0),
        _compute_ref_log_prob=workers.compute_ref_log_prob,
        _compute_values=workers.compute_values,
    )
    import_module("verl.utils.tracking").Tracking = ray_trainer.SkipManager = MagicMock()
    with patch.object(OmegaConf, "to_container"):
        return until_finished(trainer.fit)[0]


def step_of_v1(config, batch, sampled):
    module = import_module("verl.trainer.ppo.v1.trainer_base")
    group_size = config.actor_rollout_ref.rollout.n
    queue = sampled | {"uid": torch.arange(ROWS) // group_size, "values": batch.values}
    queue |= {"old_log_probs": batch.old, "ref_log_prob": batch.reference}

    def fetch(select_fields, **_):
        return TensorDict({name: queue[name] for name in select_fields if name in queue}, ROWS)

    module.tq = SimpleNamespace(
        kv_batch_get=fetch, kv_batch_put=lambda fields, **_: queue.update(fields)
    )
    module.response_to_nested = same
    keys = MagicMock(keys=[f"{row // group_size}_{row}_0" for row in range(ROWS)])
    keys.__len__.return_value = ROWS
    controller = core_algos.get_kl_controller(config.algorithm.kl_ctrl)
    module.PPOTrainer.__abstractmethods__ = frozenset()
    trainer = hollow(module.PPOTrainer, config=config, kl_ctrl_in_reward=controller)
    if batch.starts_flat and not _gets_past_a_flat_draw(trainer, batch):
        queue["rm_scores"] *= 0
    if config.algorithm.rollout_correction.bypass_mode:
        trainer._compute_old_log_prob(keys, {})
    trainer._compute_advantage(keys, {})
    return DataProto.from_dict(queue)


def _gets_past_a_flat_draw(trainer, batch):
    """Whether the replay buffer hands on a later group, of two responses whose scores differ."""
    module = import_module("verl.trainer.ppo.v1.replay_buffer")
    store = {}

    def generate(_=None):
        scores = (0, int(not batch.draw()))
        store[str(batch.draws)] = {"is_prompt": True, "status": "finished", "global_steps": 1}
        store.update({f"{batch.draws}_{n}_0": {"acc": score} for n, score in enumerate(scores)})

    module.KVBatchMeta = SimpleNamespace
    module.tq = SimpleNamespace(
        kv_list=lambda: {"train": store},
        kv_clear=lambda keys, **_: [store.pop(key) for key in keys],
        kv_batch_get=lambda keys, **_: {
            "extra_fields": [{"reward_extra_info": store[key]} for key in keys],
            "rm_scores": [torch.tensor(store[key]["acc"]) for key in keys],
        },
    )
    trainer.trainer_mode, trainer._add_prompts_to_generate = "sync", generate
    buffer = trainer._build_replay_buffer()
    generate()
    chosen, _ = inspect.unwrap(type(buffer).sample)(buffer, 1, "train", 1)
    return any(tag["acc"] for tag in chosen.tags)
