"""Identifiers as words, and the words that mark one as being about the training algorithm."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z][A-Z0-9]+(?![a-z])|[A-Z]?[a-z0-9]+|[A-Z]|\+")

# Stems that a piece of code must contain to be worth reading for options.
CODE_STEMS = b"""loss reward advantage sampling kl_ clip_ entropy replay algo rlhf estimator
importance distill po_ _dpo dynamic_""".split()

ALGORITHM_WORDS = frozenset(
    """adv advantage advantages algo algorithm baseline clip clipping cliprange coef coeff
    correction distill distillation divergence entropy eps epsilon estimator importance kl loss
    losses mask masking objective overlong penalty pg replay reward rewards rlhf shaping tau
    teacher truncated variant""".split()  # noqa: SIM905
)
INFRASTRUCTURE_WORDS = frozenset(
    """api backend cache checkpoint chunk ckpt concurrency cpu cpus cuda dataloader dataset debug
    device dir dump env eval file files gpu gpus host log logger logging lora lr memory metrics
    mlflow mtp nnodes node nodes offload optim optimizer parallel port pretrain print profile
    profiler project revision save seed server timeout tokenizer url val verbose wandb
    workers""".split()  # noqa: SIM905
)
LONGEST_NAME_WORDS = 7
SWITCH_WORDS = frozenset({"use", "enable", "enabled", "apply", "do"})
# How a commit's title says that it brings something new, or only looks after what is there.
ADDS = re.compile(r"\b(?:add|feat|support|implement|introduc|integrat)", re.IGNORECASE)
UPKEEP = re.compile(r"\b(?:fix|docs?|refactor|revert|chore|test|ci|bugfix)\b", re.IGNORECASE)


@lru_cache(maxsize=1 << 17)
def words(identifier: str) -> tuple[str, ...]:
    """`RayGRPOTrainer`, `--ray-grpo-trainer` and `ray.grpo_trainer` give the same three."""
    return tuple("plus" if word == "+" else word.lower() for word in _WORD.findall(identifier))


@lru_cache(maxsize=1 << 16)
def snake(identifier: str) -> str:
    return "_".join(words(identifier))


@lru_cache(maxsize=1 << 16)
def phrases(text: str) -> frozenset[str]:
    """Every run of words that is short enough for a name, as a `name_key`."""
    found = words(text)
    sizes = range(1, LONGEST_NAME_WORDS + 1)
    return frozenset("".join(found[at : at + size]) for at in range(len(found)) for size in sizes)


@lru_cache(maxsize=1 << 16)
def leaf(key: str) -> str:
    """The last part of a dotted key or flag, as code reads it."""
    return key.rpartition(".")[2].lstrip("-+").replace("-", "_")


def plain_key(key: str) -> str:
    """The same for a flag, an override and a key in a file."""
    return key.lstrip("-+").replace("-", "_")


@lru_cache(maxsize=1 << 16)
def is_infrastructure(key: str) -> bool:
    found = words(key)
    # Log-probabilities are not logging.
    return not INFRASTRUCTURE_WORDS.isdisjoint(found) and "prob" not in key


@lru_cache(maxsize=1 << 16)
def is_algorithmic(key: str) -> bool:
    return not ALGORITHM_WORDS.isdisjoint(words(key)) and not is_infrastructure(key)


def mentions_algorithm(code: bytes) -> bool:
    return any(stem in code for stem in CODE_STEMS)
