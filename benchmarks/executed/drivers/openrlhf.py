"""The script's parser and checks, its experience maker, and the actor's training step."""

import inspect
import runpy
import sys
from functools import reduce
from importlib import import_module
from itertools import repeat
from types import SimpleNamespace
from unittest.mock import MagicMock

import ray
import torch

from benchmarks.executed.batch import MICRO_BATCHES, ROWS, rows_of
from benchmarks.executed.drivers.stand_ins import finish, hollow, same, until_finished, words_of

ray.get = ray.put = same


def load(text, entry):
    import openrlhf.utils

    # The first thing that training does with the checked arguments.
    openrlhf.utils.get_strategy = finish
    sys.argv = words_of(text)[2:]
    return until_finished(runpy.run_module, entry, None, "__main__")[0]


def run(args, batch):
    from openrlhf.trainer.ppo_utils import experience_maker
    from openrlhf.trainer.ray import ppo_actor

    def models(table):
        def forward(sequences, **_):
            return [[table[rows_of(ids)] for ids in sequences]]

        return MagicMock(async_run_method_batch=forward)

    accumulation = len(MICRO_BATCHES)
    strategy = MagicMock(args=args, accumulated_gradient=accumulation, ring_attn_group=None)
    # As DeepSpeed does.
    strategy.backward = lambda loss, *_: (loss / accumulation).backward()
    strategy.all_reduce, strategy.get_grad_norm.return_value = same, 0.0
    coefficient = _argument(args, "init_kl_coef", "algo.kl.init_coef")
    has_critic = _argument(args, "critic_pretrain", "critic.model_name_or_path")
    maker = experience_maker.RemoteExperienceMaker(
        models(batch.old),
        models(batch.values) if has_critic else None,
        None,
        models(batch.reference) if coefficient > 0 else None,
        SimpleNamespace(value=coefficient),
        strategy,
        None,
    )
    samples = [_samples(experience_maker.Experience, batch, rows) for rows in MICRO_BATCHES]
    if not _gets_past_a_flat_draw(args, batch):
        for flat in samples:
            flat.rewards *= 0
    experiences = maker.compute_advantages_and_returns(maker.make_experience(samples))

    def policy(sequences, *_, **__):
        rows = rows_of(sequences)
        return batch.log_probs[rows], SimpleNamespace(entropy=batch.entropy[rows])

    torch.cuda.current_device = lambda: "cpu"
    ppo_actor.NaiveReplayBuffer = MagicMock()
    ppo_actor.torch_dist_barrier_and_cuda_sync = MagicMock()
    ppo_actor.DataLoader = lambda *_, **__: experiences
    scheduler = MagicMock(get_last_lr=lambda: [0.0])
    actor = MagicMock(side_effect=policy, is_vlm=False)
    trainer = ppo_actor.ActorPPOTrainer(strategy, actor, None, None, scheduler)
    trainer.ppo_train(coefficient)
    return torch.cat([experience.advantages for experience in experiences])


def _gets_past_a_flat_draw(args, batch):
    """Whether the sampler's filter hands on the second group, whose scores are 0 and 1."""
    module = import_module("openrlhf.trainer.ppo_utils.samples_generator")
    if not (batch.starts_flat and "SamplesGenerator" in vars(module)):
        return True
    ray.wait = lambda pending, **_: (pending[:1], pending[1:])

    def dispatch(*_, **__):
        return [[0.0, float(not batch.draw())]]

    def experience(score, **_):
        return SimpleNamespace(scores=torch.tensor([score]))

    sampler = hollow(
        module.SamplesGenerator,
        args=args,
        _dispatch_prompts_to_vllm=dispatch,
        _process_response_into_experience=experience,
    )
    has_images = "images" in inspect.getsource(module._collect_prompt_batch)
    prompts = repeat([[""]] * (3 + has_images))
    is_on = _argument(args, "dynamic_filtering", "algo.dynamic_filtering_enable")
    return any(kept.scores for kept in sampler._generate_vllm(prompts, 1, is_on)[0])


def _argument(args, flat, dotted):
    return getattr(args, flat) if hasattr(args, flat) else reduce(getattr, dotted.split("."), args)


def _samples(experience_class, batch, rows):
    lengths = dict.fromkeys(("response_length", "total_length"), batch.claimed_lengths[rows])
    samples = experience_class(
        index=list(range(ROWS))[rows],
        sequences=batch.input_ids[rows],
        attention_mask=batch.attention_mask[rows],
        action_mask=batch.mask[rows].bool(),
        rewards=batch.rewards[rows].clone(),
        info={"reward": batch.rewards[rows], "truncated": batch.is_truncated[rows], **lengths},
    )
    vars(samples).update(lengths, truncated=batch.is_truncated[rows])
    samples.rollout_log_probs = batch.sampler[rows]
    return samples
