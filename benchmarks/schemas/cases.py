"""The releases that are measured, and how each one's own loader is asked."""

from typing import NamedTuple


class Case(NamedTuple):
    """`source` is a requirement, or OWNER/NAME for a repository that publishes no wheel."""

    source: str
    entry: str
    loader: str
    target: str
    choice: str = ""


def verl(version: str, *choices: str) -> list[Case]:
    target = "verl/trainer/config/ppo_trainer.yaml"
    return [
        Case(f"verl=={version}", "verl.trainer.main_ppo", "hydra", target, choice)
        for choice in ("", *choices)
    ]


def parsers(source: str, *modules: str) -> list[Case]:
    return [Case(source, module, "parser", module) for module in modules]


MEGATRON = "--config-name=ppo_megatron_trainer"
TRL = ("trl.scripts.grpo", "trl.scripts.dpo", "trl.scripts.sft")
OPENRLHF = ("openrlhf.cli.train_ppo_ray", "openrlhf.cli.train_dpo")
SWIFT = ("swift.cli.rlhf", "swift.cli.sft")

FITTED = [
    *verl("0.6.1", MEGATRON),
    *verl("0.9.0", MEGATRON, "model_engine=megatron", "model_engine=veomni"),
    *parsers("trl==0.19.0", *TRL),
    *parsers("trl==1.9.0", *TRL),
    *parsers("openrlhf==0.11.0", *OPENRLHF),
    *parsers("ms-swift==4.5.2", *SWIFT),
    Case(
        "areal==1.0.4",
        "areal.api.cli_args.GRPOConfig",
        "structured",
        "areal.api.cli_args.GRPOConfig",
    ),
    Case(
        "skyrl==0.3.0",
        "skyrl.train.entrypoints.main_base",
        "overrides",
        "skyrl.train.config.SkyRLTrainConfig",
    ),
    Case("ChenmienTan/RL2", "RL2.trainer.ppo", "hydra", "RL2/trainer/config/ppo.yaml"),
]
# Scored once, after the extractor was written.
FRESH = [
    *verl("0.4.1", MEGATRON),
    *verl("0.5.0", MEGATRON),
    *verl("0.7.0", MEGATRON),
    *parsers("trl==0.23.1", *TRL),
    *parsers("trl==1.2.0", *TRL),
    *parsers("openrlhf==0.8.11", *OPENRLHF),
    *parsers("ms-swift==3.10.3", *SWIFT),
    Case("ServiceNow/PipelineRL", "pipelinerl.launch", "hydra", "conf/base.yaml"),
]
