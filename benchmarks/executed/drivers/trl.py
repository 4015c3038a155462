"""The block as Python, with TRL's real trainers on a stand-in for that of transformers."""

import inspect
import sys
from contextlib import nullcontext
from unittest.mock import MagicMock, patch

import torch
import transformers

from benchmarks.executed.batch import MICRO_BATCHES, ROWS, Batch, rows_of
from benchmarks.executed.drivers.stand_ins import (
    one_process_accelerator,
    same,
    tokenizer,
    without_a_cluster,
)

_FORWARDS = ("_get_per_token_logps_and_entropies", "_get_per_token_logps")


class Trainer:
    def __init__(self, model, args, processing_class, compute_loss_func=None, **_):
        is_scaled = compute_loss_func or getattr(self, "loss_is_scaled_for_ga", False)
        self.divisor = 1 if is_scaled else len(MICRO_BATCHES)
        self.model, self.args, self.processing_class = model, args, processing_class
        self.accelerator = one_process_accelerator()
        self.state = MagicMock(num_input_tokens_seen=0, global_step=0)
        self.is_deepspeed_enabled = self.is_fsdp_enabled = False
        self.current_gradient_accumulation_steps = len(MICRO_BATCHES)
        self.model_wrapped = model
        self._send_telemetry = lambda: None

    def _prepare_inputs(self, inputs):
        return inputs


class Tokenizer:
    def __call__(self, return_tensors=None, **_):
        ids = Batch(1).prompt_ids
        return (
            {"input_ids": ids, "attention_mask": ids > 0}
            if return_tensors
            else {"input_ids": ids.tolist()}
        )


without_a_cluster(transformers.TrainingArguments)
transformers.Trainer, transformers.PreTrainedTokenizerBase = Trainer, Tokenizer
transformers.AutoProcessor = transformers.AutoTokenizer = MagicMock(
    from_pretrained=lambda *_, **__: tokenizer(Tokenizer)
)


def load(text, entry):
    """All but the last line, which builds the trainer."""
    *configuring, building = text.splitlines()
    names = {}
    exec("\n".join(configuring), names)
    return entry, names, building


def run(loaded, batch):
    entry, names, building = loaded
    if entry not in ("GRPOTrainer", "RLOOTrainer") or "reward_funcs" not in building:
        return None
    module, args = sys.modules[names[entry].__module__], names["args"]
    module.gather = module.gather_object = same
    module.Dataset = MagicMock
    module.is_peft_model = lambda _: False
    module.create_model_from_path = module.AutoModelForCausalLM = MagicMock()
    module.add_fused_lm_head = same
    module.AutoConfig = MagicMock(from_pretrained=lambda *_, **__: model.config)
    model = MagicMock(training=True, warnings_issued={}, is_loaded_in_4bit=False)
    model.is_loaded_in_8bit = False
    model.config.get_text_config.return_value = model.config
    model.config.output_router_logits, model.config.router_aux_loss_coef = None, 0
    model.config.architectures = ["Model"]
    # Two updates to a batch, or the trainer takes the policy for the old one.
    args.num_iterations, args.gradient_accumulation_steps = 2, len(MICRO_BATCHES)
    args.steps_per_generation, args.report_to = len(MICRO_BATCHES), []
    wants_vllm, args.use_vllm, args.disable_dropout = args.use_vllm, False, False

    def reward(**_):
        return batch.rewards.tolist()

    dataset = MagicMock(__iter__=lambda _: iter([{"prompt": ""}]))
    names |= {"model": model, "reward": reward, "dataset": dataset}
    exec(building, names)
    trainer = names["trainer"]
    trainer.use_vllm = args.use_vllm = wants_vllm
    trainer.reward_funcs[1:] = [_at_claimed_lengths(f, batch) for f in trainer.reward_funcs[1:]]
    if getattr(args, "multi_objective_aggregation", "") == "normalize_then_sum":
        trainer._calculate_rewards = lambda *_: batch.reward_parts
        trainer.reward_funcs, trainer.reward_weights = [reward] * 2, torch.ones(2)
    _stand_in_for_models(trainer, batch)
    _stand_in_for_samplers(trainer, module, batch)
    scored = trainer._generate_and_score_completions([{"prompt": ""} for _ in range(ROWS)])
    for rows in MICRO_BATCHES:
        inputs = {k: v[rows] if getattr(v, "ndim", 0) else v for k, v in scored.items()}
        (trainer.compute_loss(model, inputs) / trainer.divisor).backward()
    return scored["advantages"].view(ROWS, -1)


def _at_claimed_lengths(reward, batch):
    return lambda **_: reward(completion_ids=[range(n) for n in batch.claimed_lengths])


def _stand_in_for_models(trainer, batch):
    name = next(name for name in _FORWARDS if hasattr(trainer, name))
    returned = inspect.getsource(getattr(trainer, name)).rpartition("return ")[2]

    def forward(model, input_ids, *_, **__):
        rows = rows_of(input_ids)
        table = batch.log_probs if torch.is_grad_enabled() else batch.old
        table = table if model is trainer.model else batch.reference
        if name == _FORWARDS[-1]:
            return table[rows]
        return (table[rows], batch.entropy[rows], None)[: returned.count(",") + 1]

    setattr(trainer, name, forward)


def _stand_in_for_samplers(trainer, module, batch):
    responses, log_probs = batch.unpadded(batch.response_ids), batch.unpadded(batch.sampler)
    trainer.model.generate = lambda *_, **__: batch.input_ids
    module.unwrap_model_for_generation = lambda model, *_, **__: nullcontext(model)
    if not hasattr(trainer, "_generate_single_turn"):
        sampled = {"completion_ids": responses, "logprobs": log_probs}
        has_log_probs = hasattr(trainer, "vllm_importance_sampling_correction")
        trainer.vllm_mode, trainer._last_loaded_step, trainer.guided_decoding_regex = (
            "server",
            0,
            "",
        )
        trainer.vllm_client = MagicMock(
            generate=lambda **_: sampled if has_log_probs else responses
        )
        module.broadcast_object_list = same
    elif trainer.use_vllm:
        generate = trainer._generate_single_turn

        def with_log_probs(*arguments, **keywords):
            with patch.object(trainer, "use_vllm", False):
                sampled = list(generate(*arguments, **keywords))
            sampled[sampled.index(None)] = log_probs
            return sampled

        trainer._generate_single_turn = with_log_probs
