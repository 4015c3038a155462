"""The way in: a tree's files give its schema."""

import posixpath
import re

from uptake.domain.schema import EntryKind, EntryPoint, Schema
from uptake.domain.trees import SourceTree
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of
from uptake.schema.entry_points import EntryPointFinder
from uptake.schema.files import ParsedContents, TreeFiles
from uptake.schema.usage.marking import with_usage, wraps_a_trainer

# Raise this when the same tree would give another schema; every release is then read again.
SCHEMA_VERSION = 4
_TIERS = (Tier.CORE, Tier.EXPERIMENTAL, Tier.RECIPE)
_LEADING_WORDS = ("grpo", "ppo", "rl", "main", "train")
_RL_WORDS = ("kl", "clip", "adv", "reward", "rollout", "num_generations")


class SchemaReader:
    """Use one for a framework's releases, oldest first: it keeps what two trees share."""

    def __init__(self) -> None:
        self._parsed: ParsedContents = {}

    def read(self, tree: SourceTree) -> Schema:
        files = TreeFiles(tree, self._parsed)
        finder = EntryPointFinder(files)
        declared = finder.entry_points()
        entries = list(with_usage(declared, finder.tracer, finder.destinations))
        kept = set(tree.files.values()) - {tree.files[path] for path in tree.unreadable}
        self._parsed = {content: made for content, made in self._parsed.items() if content in kept}
        return Schema(
            tuple(sorted(entries, key=_centrality)),
            tuple(sorted({*files.unparsed, *tree.unreadable})),
        )


def _centrality(entry: EntryPoint) -> tuple[bool, bool, int, int, int, str]:
    """RL before other training, the framework's own before recipes, and the plainest name first."""
    last = entry.path if entry.kind is not EntryKind.CLASS else entry.name
    words = re.findall(r"[a-z]+", posixpath.basename(last).lower())
    ranks = (
        rank
        for rank, start in enumerate(_LEADING_WORDS)
        if any(word.startswith(start) for word in words)
    )
    keys = " ".join(entry.keys)
    is_rl = sum(word in keys for word in _RL_WORDS) > 1
    tier = _TIERS.index(tier_of(entry.path))
    return (
        not is_rl,
        wraps_a_trainer(entry),
        tier,
        next(ranks, len(_LEADING_WORDS)),
        len(entry.name),
        entry.name,
    )
