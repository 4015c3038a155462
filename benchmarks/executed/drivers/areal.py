"""The structured config, then the actor's advantages and update."""

from functools import cache
from unittest.mock import MagicMock, patch

import torch
import torch.nn.functional as F
from areal.api import cli_args
from areal.trainer.ppo import actor
from omegaconf import OmegaConf

from benchmarks.executed.batch import MICRO_BATCHES, rows_of

# The least that a file must have for a block to be merged into it.
FILE = """
{experiment_name: e, trial_name: t, rollout: {backend: "sglang:d1"},
 actor: {path: m, backend: "fsdp:d1", ppo_n_minibatches: 1, optimizer: {lr: 1.0e-6}},
 train_dataset: {path: d, type: rl}}
"""
actor.stats_tracker = MagicMock()
_penalise = actor.reward_overlong_penalty
_defaults = cache(lambda config_class, structured=OmegaConf.structured: structured(config_class))


def load(text, entry):
    if not entry.endswith(".py"):
        return None
    merged = OmegaConf.merge(OmegaConf.create(FILE), OmegaConf.create(text))
    with patch.object(cli_args.OmegaConf, "structured", _defaults):
        structured = cli_args.to_structured_cfg(merged, cli_args.PPOConfig)
    for section in (structured[name] for name in structured.keys() - {"critic", "ref", "teacher"}):
        for name in ("experiment_name", "trial_name", "fileroot"):
            if OmegaConf.is_dict(section) and OmegaConf.is_missing(section, name):
                section[name] = "unused"
    return OmegaConf.to_object(structured)


def run(config, batch):
    if config.teacher:
        return None

    def predicting(table):
        """A token's log-probability stands at the place before it."""
        return F.pad(table, (0, 1))

    def train_batch(data, loss_fn, loss_weight_fn):
        for rows in MICRO_BATCHES:
            inputs = {name: table[rows] for name, table in data.items()}
            outputs = (
                predicting(t[rows_of(inputs["input_ids"])])
                for t in (batch.log_probs, batch.entropy)
            )
            (loss_fn(*outputs, inputs) * loss_weight_fn(inputs) / loss_weight_fn(data)).backward()
        return {}

    def at_claimed_lengths(data, **settings):
        claimed = torch.arange(batch.limit) < batch.claimed_lengths[:, None]
        return data | {"rewards": _penalise(data | {"loss_mask": claimed}, **settings)["rewards"]}

    actor.reward_overlong_penalty = at_claimed_lengths
    actor.split_padded_tensor_dict_into_mb_list = lambda data, **_: MagicMock(mbs=[data])
    for norm in filter(None, (config.actor.reward_norm, config.actor.adv_norm)):
        is_by_group = "group" in (norm.mean_level, norm.std_level)
        if is_by_group and norm.group_size != config.gconfig.n_samples:
            raise ValueError("It would normalise groups of another size than it sampled.")
    data = {
        "input_ids": batch.input_ids,
        "attention_mask": batch.attention_mask.bool(),
        "loss_mask": F.pad(batch.mask, (1, 0)),
        "logprobs": F.pad(batch.sampler, (1, 0)),
        "rewards": batch.rewards.clone(),
        "versions": torch.zeros_like(batch.input_ids),
    }
    if config.actor.should_compute_prox_logp():
        data["prox_logp"] = predicting(batch.old)
    if config.critic:
        data["values"] = predicting(batch.values)
    if config.ref and config.actor.kl_ctl > 0:
        data["ref_logp"] = predicting(batch.reference)
    trainer = actor.PPOActor(
        config.actor, MagicMock(train_batch=train_batch, get_version=lambda: 1)
    )
    data = trainer._compute_advantages(data)
    trainer._ppo_update(data)
    return data["advantages"][:, :-1]
