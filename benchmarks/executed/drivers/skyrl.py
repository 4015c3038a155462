"""The command line's config and its checks, the trainer's advantages, and the policy worker."""

from contextlib import nullcontext
from inspect import signature
from unittest.mock import MagicMock

import torch
import torch.nn.functional as F
from skyrl.backends.skyrl_train.training_batch import TrainingInputBatch
from skyrl.backends.skyrl_train.utils import ppo_utils
from skyrl.backends.skyrl_train.workers import worker
from skyrl.train import trainer as training
from skyrl.train.config import SkyRLTrainConfig
from skyrl.train.generators.utils import apply_overlong_filtering
from skyrl.train.utils import validate_cfg

from benchmarks.executed.batch import MICRO_BATCH, ROWS, TOKENS, rows_of
from benchmarks.executed.drivers.stand_ins import hollow, same, words_of

torch.cuda.current_device = lambda: "cpu"
torch.autocast = lambda **_: nullcontext()
worker.all_reduce_metrics = same
_reduce = training.apply_loss_reduction_to_advantages_minibatch


def load(text, entry):
    if not entry.endswith("main_base") or "override_entrypoint" in text:
        return None
    config = SkyRLTrainConfig.from_cli_overrides(["trainer.logger=console", *words_of(text)[3:]])
    validate_cfg(config)
    return config


def run(config, batch):
    algorithm, group_size = config.trainer.algorithm, config.generator.n_samples_per_prompt
    config.trainer.micro_train_batch_size_per_gpu = MICRO_BATCH
    uids = [str(row // group_size) for row in range(ROWS)]
    trainer = hollow(training.RayPPOTrainer, cfg=config, all_metrics={}, reward_kl_controller=None)
    rewards = _sampled_rewards(trainer, batch, uids)
    loss_mask = batch.mask
    if config.generator.apply_overlong_filtering:
        reasons = ["length" if is_cut else "stop" for is_cut in batch.is_truncated]
        loss_mask = torch.tensor(apply_overlong_filtering(loss_mask.tolist(), reasons))
    has_log_probs = config.generator.sampling_params.logprobs is not None
    data = TrainingInputBatch(
        {
            "sequences": batch.input_ids,
            "attention_mask": batch.attention_mask,
            "response_mask": batch.mask,
            "loss_mask": loss_mask,
            "rewards": batch.at_last_token(rewards),
            "action_log_probs": batch.old,
            "base_action_log_probs": batch.reference,
            "values": batch.values if config.trainer.critic.model.path else None,
            "rollout_logprobs": batch.sampler if has_log_probs else None,
        }
    )
    data.metadata = {"uids": uids}
    data.metadata |= {"response_length": TOKENS, "avg_response_length": TOKENS}
    if algorithm.use_kl_in_reward:
        trainer.reward_kl_controller = ppo_utils.get_kl_controller(algorithm)
        data = trainer.apply_reward_kl_penalty(data)
    data = trainer.compute_advantages_and_returns(data)

    # The trainer folds the loss's averaging into the advantages.
    folding = training.apply_loss_reduction_to_advantages_minibatch = MagicMock(wraps=_reduce)
    prompts = [(start, start + group_size) for start in range(0, ROWS, group_size)]
    takes_prompts = "prompt_boundaries" in signature(trainer._normalize_advantages).parameters
    data = trainer._normalize_advantages(data, [(0, ROWS)], *[prompts] * takes_prompts)

    def policy(sequences, *_, entropy_requires_grad=True, **__):
        rows = rows_of(sequences)
        return batch.log_probs[rows], {"entropy": F.pad(batch.entropy[rows], (0, 1))}

    hollow(
        worker.PolicyWorkerBase,
        cfg=config.trainer,
        model=MagicMock(side_effect=policy),
        policy_loss_fn=ppo_utils.PolicyLossRegistry.get(algorithm.policy_loss_type),
        mesh_rank=MagicMock(dp_size=1),
        strategy=MagicMock(backward=lambda loss, *_: loss.backward()),
        scheduler=MagicMock(get_last_lr=lambda: [0.0]),
    ).forward_backward(data)
    return folding.call_args.kwargs["advantages"]


def _sampled_rewards(trainer, batch, uids):
    trainer.cfg.trainer.train_batch_size, trainer.dynamic_sampling_state = len(set(uids)), None
    ids = batch.unpadded(batch.response_ids)
    wants_more = True
    while wants_more:
        output = dict.fromkeys(("prompt_token_ids", "response_ids", "loss_masks"), ids)
        output |= {"rollout_logprobs": None, "stop_reasons": None, "rollout_metrics": None}
        # It cannot filter a batch down to nothing, so the first group comes in the flat draw.
        is_first = torch.tensor([uid == uids[0] for uid in uids])
        is_live = is_first if batch.draw() else ~is_first | (not batch.starts_flat)
        output["rewards"] = (batch.rewards * is_live).tolist()
        if trainer.cfg.trainer.algorithm.dynamic_sampling.type is None:
            break
        output, _, wants_more = trainer.handle_dynamic_sampling(output, uids)
    return torch.tensor(output["rewards"])
