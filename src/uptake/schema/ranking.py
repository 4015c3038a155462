"""Which of a framework's entry points a user most likely means."""

import posixpath
import re

from uptake.domain.schema import EntryKind, EntryPoint
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of
from uptake.schema.key_sets import ANOTHER_MODE

_TIERS = (Tier.CORE, Tier.EXPERIMENTAL, Tier.RECIPE)
_LEADING_WORDS = ("grpo", "ppo", "rl", "main", "train")
_RL_WORDS = ("kl", "adv", "reward", "rollout", "num_generations", "cliprange", "eps_clip")


def trains_by_rl(entry: EntryPoint) -> bool:
    names = " ".join(entry.keys)
    return sum(word in names for word in _RL_WORDS) > 1


def wraps_a_trainer(entry: EntryPoint) -> bool:
    return any(part.defined_by.endswith("Config") and not part.prefix for part in entry.open_parts)


def centrality(readme: bytes, entry: EntryPoint) -> tuple[bool, bool, bool, int, int, bool, int]:
    """RL before other training, the framework's own before recipes, then what the README shows."""
    name = entry.name if entry.kind is EntryKind.CLASS else posixpath.basename(entry.path)[:-3]
    words = re.findall(r"[a-z]+", name.lower())
    leads = [any(word.startswith(start) for word in words) for start in _LEADING_WORDS]
    is_rl = trains_by_rl(entry)
    return (
        not is_rl,
        wraps_a_trainer(entry) or ANOTHER_MODE in entry.open_parts,
        not (any(leads) and is_rl) and not any(" " in alias for alias in entry.aliases),
        _TIERS.index(tier_of(entry.path)),
        [*leads, True].index(True),
        name.encode(errors="replace") not in readme,
        len(entry.name),
    )
