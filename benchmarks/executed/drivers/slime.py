"""slime's own flags and checks, its rewards and advantages, and its loss. Megatron is left out."""

import argparse
import inspect
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import torch
from slime.backends.megatron_utils import cp_utils, loss
from slime.ray import rollout
from slime.utils import arguments, misc, ppo_utils

from benchmarks.executed.batch import MICRO_BATCHES, ROWS
from benchmarks.executed.drivers.stand_ins import hollow, same, words_of

torch.distributed.all_reduce = same
ONE_PROCESS = MagicMock(
    get_context_parallel_world_size=lambda: 1,
    get_context_parallel_rank=lambda: 0,
    get_data_parallel_world_size=lambda **_: 1,
)
__import__("megatron.core").core.mpu = loss.mpu = cp_utils.mpu = ppo_utils.mpu = ONE_PROCESS


class Arguments(argparse.Namespace):
    """Those of Megatron and SGLang are not set."""

    def __getattr__(self, name):
        return None


def load(text, entry):
    if not text.startswith("python"):
        return None
    for checkpoint in ("megatron_checkpoint", "teacher_checkpoint"):
        Path("path/to", checkpoint).mkdir(parents=True, exist_ok=True)
    arguments.add_sglang_arguments = same
    parser = arguments.get_slime_extra_args_provider()(argparse.ArgumentParser())
    args = Arguments(**vars(parser.parse_args(words_of(text)[2:])))
    arguments.slime_validate_args(args)
    return args


def run(args, batch):
    if args.use_opd:
        return None
    args.rollout_batch_size, args.global_batch_size = ROWS // args.n_samples_per_prompt, ROWS
    manager = hollow(rollout.RolloutManager, args=args, custom_reward_post_process_func=None)
    rewards = manager._post_process_rewards(_samples(args, batch))[1]

    def ragged(table):
        return [row[:length] for row, length in zip(table, batch.lengths, strict=True)]

    data = {
        "rewards": rewards,
        "response_lengths": batch.lengths.tolist(),
        "total_lengths": (batch.lengths + 1).tolist(),
        "unconcat_tokens": ragged(batch.input_ids),
        "loss_masks": ragged(batch.mask),
        "rollout_mask_sums": list(batch.mask.sum(1)),
        "log_probs": ragged(batch.old),
        "ref_log_probs": ragged(batch.reference),
        "rollout_log_probs": ragged(batch.sampler),
        "values": ragged(batch.values),
    }
    loss.compute_advantages_and_returns(args, data)
    outputs = {"log_probs": ragged(batch.log_probs), "entropy": ragged(batch.entropy)}
    takes_size = "step_global_batch_size" in inspect.signature(loss.loss_function).parameters
    losses = []
    for rows in MICRO_BATCHES:
        chosen = {name: tables[rows] for name, tables in outputs.items()}
        loss.get_log_probs_and_entropy = partial(_giving, chosen)
        micro_batch = {name: column[rows] for name, column in data.items()}
        sizes = len(MICRO_BATCHES), *[ROWS] * takes_size
        losses.append(loss.loss_function(args, micro_batch, *sizes, torch.zeros(1))[:2])
    # Megatron divides by the tokens that are reported to it, or else by the micro-batches.
    (sum(value for value, _ in losses) / sum(count for _, count in losses)).backward()
    return torch.nn.utils.rnn.pad_sequence(data["advantages"], batch_first=True)


def _giving(outputs, *_, **__):
    return None, outputs


def _samples(args, batch):
    """The filter's verdict on a group decides whether the flat draw is kept."""
    is_kept = False
    while not is_kept:
        rewards = (batch.rewards * (not batch.draw())).tolist()
        samples = [SimpleNamespace(get_reward_value=partial(same, reward)) for reward in rewards]
        path = args.dynamic_sampling_filter_path
        is_kept = not path or misc.load_function(path)(args, samples[:8]).keep
    return samples
