"""Hydra and `validate_config`, the trainer's step up to its update, and the actor's loss."""

import asyncio
import contextlib
import pickle
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import hydra
import torch
import verl
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import OmegaConf
from verl.protocol import DataProto
from verl.trainer.ppo import ray_trainer, reward
from verl.utils import config as verl_config

from benchmarks.executed.batch import ROWS
from benchmarks.executed.drivers import verl_steps, verl_updates
from benchmarks.executed.drivers.stand_ins import (
    hollow,
    tokenizer,
    words_of,
)
from benchmarks.executed.drivers.verl_steps import MAIN

ROOT = Path(verl.__file__).parent.parent
CONFIG_NAMES = {MAIN: "ppo_trainer", "recipe.dapo.main_dapo": "dapo_trainer"}


def _built(node):
    if not isinstance(node, dict):
        return node
    fields = {name: _built(value) for name, value in node.items() if name != "_target_"}
    return hydra.utils.get_class(node["_target_"])(**fields) if "_target_" in node else fields


# Hydra's own copies the whole config for each section, which takes most of a trial's time.
hydra.utils.instantiate = lambda node, **_: _built(OmegaConf.to_container(node, resolve=True))


@cache
def _composed(folder, name, groups):
    with contextlib.chdir(ROOT), hydra.initialize_config_dir(str(folder), version_base=None):
        return pickle.dumps(hydra.compose(name, list(groups)))


def load(text, entry):
    """Composing is slow, so Hydra applies values to a copy of what it composed before."""
    root = ROOT if entry == MAIN else Path(sys.path[-1])
    folder = root.joinpath(*entry.split(".")[:-1], "config")
    name, words = CONFIG_NAMES[entry], words_of(text)[3:]
    if words and words[0].startswith("--config-name="):
        name = words.pop(0).partition("=")[2]
    groups = tuple(word for word in words if (folder / word.partition("=")[0]).is_dir())
    config = pickle.loads(_composed(folder, name, groups))
    values = OverridesParser.create().parse_overrides([w for w in words if w not in groups])
    ConfigLoaderImpl._apply_overrides_to_config(values, config)
    if hasattr(verl_config, "validate_config"):
        verl_config.validate_config(config, True, False)
    else:
        trainer = hollow(ray_trainer.RayPPOTrainer, config=config, use_critic=False)
        trainer._validate_config()
    return entry, config


def run(loaded, batch):
    entry, config = loaded
    if config.get("distillation", {}).get("enabled"):
        return None
    sampled = _sampled(entry, config, batch)
    # Workers are started with a copy, and never see what the trainer changes in its own.
    at_start = pickle.loads(pickle.dumps(config))
    if entry == MAIN and config.trainer.get("use_v1"):
        data = verl_steps.step_of_v1(config, batch, sampled)
    else:
        data = verl_steps.step(entry, config, batch, sampled)
    wants_engine = config.trainer.get("use_legacy_worker_impl") == "disable"
    if (ROOT / "verl/workers/actor/dp_actor.py").exists() and not wants_engine:
        verl_updates.with_actor(at_start, batch, data)
    else:
        verl_updates.with_engine(at_start, batch, data.batch)
    return data.batch["advantages"] * data.batch["response_mask"]


def _sampled(entry, config, batch):
    tables = {
        "prompts": batch.prompt_ids,
        "responses": batch.response_ids,
        "input_ids": batch.input_ids,
        "position_ids": batch.input_ids,
        "attention_mask": batch.attention_mask,
        "response_mask": batch.mask.long(),
        "rm_scores": batch.at_last_token(batch.rewards + _length_penalties(entry, config, batch)),
    }
    if config.actor_rollout_ref.rollout.get("calculate_log_probs"):
        tables["rollout_log_probs"] = batch.sampler
    return tables


def _length_penalties(entry, config, batch):
    """What the configured reward manager makes of a score of 0. The plain one leaves it."""
    if "reward" in config:
        manager = reward.load_reward_manager(config, tokenizer())
    elif config.reward_model.get("use_reward_loop"):
        managers = import_module("verl.experimental.reward_loop.reward_manager")
        kind = managers.get_reward_manager_cls(config.reward_model.reward_manager)
        manager = kind(config, tokenizer())
    else:
        arguments = config.reward_model.get("reward_kwargs", {})
        if entry != MAIN:
            arguments = {"max_resp_len": config.data.max_response_length}
            arguments["overlong_buffer_cfg"] = config.reward_model.overlong_buffer
        manager = reward.load_reward_manager(config, tokenizer(), 0, **arguments)
    if type(manager).__name__.startswith("Naive"):
        return 0
    manager.compute_score = lambda *_, **__: 0.0
    present = (torch.arange(batch.limit + 1) <= batch.claimed_lengths[:, None]).long()
    tables = {"prompts": present[:, :1], "responses": present[:, 1:], "attention_mask": present}
    labels = {"data_source": [""] * ROWS, "reward_model": [{"ground_truth": ""}] * ROWS}
    data = DataProto.from_dict(tables, labels)
    if callable(manager):
        return manager(data).sum(1)

    async def scores():
        manager.loop = asyncio.get_running_loop()
        return [await manager.run_single(data[row : row + 1]) for row in range(ROWS)]

    return torch.tensor([float(scored["reward_score"]) for scored in asyncio.run(scores())])
