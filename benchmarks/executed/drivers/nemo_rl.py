"""The script's config, a step of `grpo_train` up to the update, and the loss. No `setup`."""

import runpy
import sys
import typing
from collections import defaultdict
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock, patch

import nemo_rl
import torch
import torch.nn.functional as F
import transformers
import typing_extensions

from benchmarks.executed.batch import MICRO_BATCHES
from benchmarks.executed.drivers.stand_ins import finish, tokenizer, until_finished, words_of

# It asserts the version of transformers, and pydantic needs the TypedDict of Python 3.12.
transformers.__version__, typing.TypedDict = "5.3.0", typing_extensions.TypedDict
grpo = import_module("nemo_rl.algorithms.grpo")
BatchedDataDict = grpo.BatchedDataDict
ROOT = Path(nemo_rl.__file__).parent.parent
MAIN = "examples/run_grpo.py"
_shape = grpo.apply_reward_shaping


@cache
def _main():
    return runpy.run_path(ROOT / MAIN)["main"]


def load(text, entry):
    if entry != MAIN or "--config" in text:
        return None
    sys.argv, printer = words_of(text)[2:], MagicMock(pprint=finish)
    # It prints the config as soon as it is whole.
    with patch.dict(_main().__globals__, pprint=printer):
        config = until_finished(_main())[0]
    return config, grpo.ClippedPGLossFn(_section(config, "loss_fn"))


def _section(config, name):
    return config[name] if isinstance(config, dict) else getattr(config, name)


def run(loaded, batch):
    config, loss_fn = loaded
    settings = _section(config, "grpo")
    prompts = batch.prompt_ids[:: settings["num_generations_per_prompt"]]
    settings |= {"num_prompts_per_step": len(prompts), "val_at_start": False}
    asked = {"role": "user", "content": ""}
    columns = {"message_log": [[asked | {"token_ids": ids}] for ids in prompts]}
    columns |= dict.fromkeys(("length", "loss_multiplier"), torch.ones(len(prompts)))

    def roll_out(input_batch, **_):
        answers = zip(*map(batch.unpadded, (batch.response_ids, batch.sampler)), strict=True)
        for log, (ids, log_probs) in zip(input_batch["message_log"], answers, strict=True):
            log.append({"role": "assistant", "content": "", "token_ids": torch.tensor(ids)})
            log[-1]["generation_logprobs"] = torch.tensor(log_probs)
        input_batch["total_reward"] = batch.rewards * (not batch.draw())
        input_batch["truncated"] = batch.is_truncated
        return input_batch, defaultdict(int)

    def at_claimed_lengths(data, shaping):
        if not data["total_reward"].any():
            return data
        logs = [[{"role": "assistant", "token_ids": torch.zeros(n)}] for n in batch.claimed_lengths]
        shaped = _shape(BatchedDataDict({**data, "message_log": logs}), shaping)
        return BatchedDataDict({**shaped, "message_log": data["message_log"]})

    def giving(name, table):
        return lambda *_, **__: {name: F.pad(table, (1, 0))}

    grpo.run_multi_turn_rollout, grpo.apply_reward_shaping = roll_out, at_claimed_lengths
    grpo.refit_policy_generation = grpo.MemoryTracker = MagicMock()
    policy = MagicMock(
        train=finish,
        get_logprobs=giving("logprobs", batch.old),
        get_reference_policy_logprobs=giving("reference_logprobs", batch.reference),
    )
    sampler, data = MagicMock(requires_kv_scale_sync=False), [BatchedDataDict(columns)] * 2
    others = None, None, MagicMock(), MagicMock(), grpo._default_grpo_save_state(), config
    step = until_finished(
        grpo.grpo_train, policy, sampler, data, None, tokenizer(), loss_fn, *others
    )[0]
    mask = step["token_mask"][:, 1:] * step["sample_mask"][:, None]
    for rows in MICRO_BATCHES:
        micro_batch = step.slice(rows.start, rows.stop)
        totals = step["sample_mask"].sum(), mask.sum()
        loss_fn(batch.log_probs[rows], micro_batch, *totals)[0].backward()
    return step["advantages"][:, 1:]
