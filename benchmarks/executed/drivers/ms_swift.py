"""The parser and checks of `swift rlhf`, then its GRPO trainer from rewards to loss."""

from contextlib import nullcontext
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock

import swift
import torch
import transformers
import trl

from benchmarks.executed.batch import MICRO_BATCHES, ROWS, rows_of
from benchmarks.executed.drivers.stand_ins import (
    hollow,
    one_process_accelerator,
    same,
    without_a_cluster,
    words_of,
)

without_a_cluster(transformers.TrainingArguments)
# It inherits from TRL's trainer, and deletes these methods of it.
trl.GRPOTrainer = type("GRPOTrainer", (), dict.fromkeys(("__init__", "log")))
DEVICES = 8
IS_THIRD = Path(swift.__file__).with_name("llm").exists()
ARGUMENTS = import_module(
    "swift.llm.argument.rlhf_args" if IS_THIRD else "swift.arguments.rlhf_args"
)
TRAINER = import_module(
    "swift.trainers.rlhf_trainer.grpo_trainer" if IS_THIRD else "swift.rlhf_trainers.grpo_trainer"
)
PARSING = import_module("swift.utils.utils")
_parser_of = cache(transformers.HfArgumentParser)
PARSING.HfArgumentParser = lambda classes: _parser_of(tuple(classes))
TRAINER.Trainer = MagicMock(_prepare_inputs=lambda _, inputs: inputs)
TRAINER.gather = TRAINER.gather_object = same
TRAINER.get_even_process_data = lambda _, data: data


def load(text, entry):
    """Without the part of the checks that all kinds of training share, which opens the model."""
    if entry != "swift rlhf":
        return None
    shared = ARGUMENTS.RLHFArguments.__bases__[-1]
    shared.__post_init__ = lambda _: None
    ARGUMENTS.set_default_ddp_config = ARGUMENTS.is_mp = lambda: False
    arguments, strangers = PARSING.parse_args(ARGUMENTS.RLHFArguments, words_of(text)[2:])
    if strangers:
        raise ValueError(strangers)
    if arguments.rlhf_type == "grpo" and hasattr(arguments, "_init_generation_batch_params"):
        arguments.world_size, arguments.eval_strategy = DEVICES, "no"
        arguments._init_generation_batch_params()
    return arguments


def run(args, batch):
    if args.rlhf_type != "grpo":
        return None
    if args.teacher_model or getattr(args, "chord_sft_dataset", None):
        return None
    args.generation_batch_size, args.output_dir, args.num_completions_to_print = ROWS, ".", 0
    trainer = hollow(
        TRAINER.GRPOTrainer,
        **dict.fromkeys(_ABSENT, False),
        args=args,
        accelerator=one_process_accelerator(),
        model=MagicMock(training=True, device="cpu"),
        beta=args.beta,
        num_generations=args.num_generations,
        max_completion_length=args.max_completion_length,
        use_fast_infer=args.use_vllm,
        chord_sft_iterator=None,
        template=MagicMock(padding_free=False),
        split_by_mini_batches=lambda samples: [samples[rows] for rows in MICRO_BATCHES],
        _gather_and_flatten=_flattened,
        _template_context=lambda *_: nullcontext(),
        _disable_sp_context=lambda *_: nullcontext(),
        _has_teacher_explicit=lambda: False,
        _apply_chat_template_to_messages_list=same,
    )
    trainer._prepare_algorithm_params()
    trainer._prepare_metrics()
    _stand_in_for_rewards(trainer, batch)
    _stand_in_for_models(trainer, batch)
    if IS_THIRD:
        micro_batches = _third_batches(trainer, batch)
        advantages = [inputs["advantages"].unsqueeze(1) for inputs in micro_batches]
    else:
        micro_batches = _fourth_batches(trainer, batch)
        advantages = [inputs["grpo_batch"].advantages for inputs in micro_batches]
    # Averaging micro-batches is left to transformers, and only scales the gradient.
    divisor = 1 if args.loss_type in ("dapo", "cispo") else len(MICRO_BATCHES)
    for inputs in micro_batches:
        (trainer.compute_loss(trainer.model, inputs) / divisor).backward()
    return torch.cat(advantages)


_ABSENT = (
    *("dynamic_num_samples", "is_multimodal", "use_liger_loss", "use_gym_env", "use_teacher_api"),
    *("enable_server_multi_turn", "disable_rollout_importance_sampling", "_has_teacher"),
    "_is_dynamic_self_distillation",
)


def _flattened(lists, dtype=None, device=None, flatten_level=1):
    items = [item for inner in lists for item in inner] if flatten_level else lists
    return torch.tensor(items, dtype=dtype) if dtype else items


def _stand_in_for_rewards(trainer, batch):
    """A reward function in two parts, and those of the block's that judge by length."""
    parts = [lambda *_, part=part, **__: part.tolist() for part in batch.reward_parts.T]
    by_length = [name for name in trainer.args.reward_funcs if name == "soft_overlong"]
    trainer._prepare_rewards([*parts, *by_length])
    claimed = [range(length) for length in batch.claimed_lengths]
    trainer.reward_funcs[len(parts) :] = [
        lambda texts, reward=reward, **_: reward(texts, response_token_ids=claimed)
        for reward in trainer.reward_funcs[len(parts) :]
    ]
    score = trainer._compute_rewards_per_func
    trainer._compute_rewards_per_func = lambda samples: score(samples) * (not batch.draw())
    trainer._generate_completions = trainer.to_samples = same


def _stand_in_for_models(trainer, batch):
    def forward(model, inputs, *_, **__):
        rows = rows_of(inputs["input_ids"])
        table = batch.log_probs if torch.is_grad_enabled() else batch.old
        table = table if model is trainer.model else batch.reference
        return table[rows], batch.entropy[rows]

    trainer._get_per_token_logps_and_entropies = forward


def _third_batches(trainer, batch):
    def collate(samples):
        ids = batch.input_ids[[sample["row"] for sample in samples]]
        labels = ids.masked_fill(ids == 0, -100)
        labels[:, 0] = -100
        return {"input_ids": ids, "labels": labels}

    trainer.template.encode, trainer.template.data_collator = same, collate
    samples = [
        {"row": row, "messages": [{"content": ""}], "rollout_logprobs": [log_probs]}
        | {"is_truncated": bool(batch.is_truncated[row])}
        for row, log_probs in enumerate(batch.unpadded(batch.sampler))
    ]
    trainer.dynamic_resample_iterator = iter([samples])
    return trainer._generate_and_score_completions(samples)


def _fourth_batches(trainer, batch):
    def collate(samples, *_, **__):
        rows = [sample.extra["row"] for sample in samples]
        tables = TRAINER.GRPOBatch(
            batch.mask[rows].bool(), batch.is_truncated[rows], batch.lengths[rows]
        )
        tables.rollout_per_token_logps = batch.sampler[rows] if trainer.args.use_vllm else None
        return {"input_ids": batch.input_ids[rows]}, tables

    TRAINER.collate_to_grpo_micro_batch, TRAINER.encode_sample = collate, lambda *_: {}
    samples = [TRAINER.GRPOSample([{"content": ""}], extra={"row": row}) for row in range(ROWS)]
    trainer.dynamic_resample_iterator = iter([samples])
    samples = trainer._score_completions(samples)
    micro_batches = trainer._prepare_batch_inputs(samples)
    trainer._postprocess_batch(samples, micro_batches)
    return micro_batches
