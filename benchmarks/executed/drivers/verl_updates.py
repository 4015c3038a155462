"""The update of verl's actor, and that of the engines which replace it."""

import inspect
from importlib import import_module

from verl.utils import config as verl_config

from benchmarks.executed.batch import MICRO_BATCH, MICRO_BATCHES, ROWS, rows_of
from benchmarks.executed.drivers.stand_ins import (
    finish,
    hollow,
    same,
    until_finished,
)


def _actor_config(config):
    actor = config.actor_rollout_ref.actor
    actor.use_dynamic_bsz, actor.ppo_micro_batch_size_per_gpu = False, MICRO_BATCH
    # With one update to a batch, the actor would take the policy for the old one.
    actor.ppo_mini_batch_size, actor.ppo_epochs = ROWS, 2
    return verl_config.omega_conf_to_dataclass(actor) if "_target_" in actor else actor


def with_actor(config, batch, data):
    module = import_module("verl.workers.actor.dp_actor")
    module.get_device_id = lambda: "cpu"

    def forward(inputs, **_):
        rows = rows_of(inputs["input_ids"])
        outputs = {"entropys": batch.entropy[rows], "log_probs": batch.log_probs[rows]}
        gives_pair = "tuple" in str(inspect.signature(type(actor)._forward_micro_batch)).lower()
        return tuple(outputs.values()) if gives_pair else outputs

    actor = hollow(
        module.DataParallelPPOActor,
        config=_actor_config(config),
        scaler=None,
        use_prefix_grouper=False,
        _forward_micro_batch=forward,
        _optimizer_step=finish,
    )
    import_module("verl.utils.profiler.performance").GPUMemoryLogger.log = lambda _, f, *a: f(*a)
    data.meta_info["temperature"] = 1
    until_finished(actor.update_policy, data)


def with_engine(config, batch, data):
    losses = import_module("verl.workers.utils.losses")
    utilities = import_module("verl.utils.tensordict_utils")
    losses.no_padding_2_padding = losses._slice_response_from_unpad_output = same
    actor = _actor_config(config)
    totals = {"batch_num_tokens": int(batch.mask.sum()), "global_batch_size": ROWS, "dp_size": 1}
    for rows in MICRO_BATCHES:
        micro_batch = data[rows]
        utilities.assign_non_tensor(micro_batch, **totals)
        output = {"log_probs": batch.log_probs[rows], "entropy": batch.entropy[rows]}
        losses.ppo_loss(actor, output, micro_batch)[0].backward()
