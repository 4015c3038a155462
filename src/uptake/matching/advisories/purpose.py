"""Tell what a patch is for from what it changes on the way."""

from collections import defaultdict
from collections.abc import Sequence

from uptake.domain.patches import Edit
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of
from uptake.options.words import words

_STEM_LETTERS = 6
_SAYS_NOTHING = frozenset(
    """args batch config data loss model models train trainer training when with from self reward
    rewards rollout token tokens policy""".split()  # noqa: SIM905
)


def central(edits: Sequence[Edit], owners: Sequence[set[str]]) -> list[bool]:
    """False for an edit that carries a change of shared code into a method's branch or copy."""
    touched: dict[tuple[str, tuple[str, ...]], set[frozenset[str]]] = defaultdict(set)
    for edit, found in zip(edits, owners, strict=True):
        touched[edit.path, edit.new_names].add(frozenset(found))
    innermost = min(tier_of(edit.path).rank for edit in edits)
    return [
        (not edit.new_names or len(touched[edit.path, edit.new_names]) == 1)
        and tier_of(edit.path).rank <= max(innermost, Tier.CORE.rank)
        for edit in edits
    ]


def is_about(title: str, own: Sequence[Edit], all_edits: Sequence[Edit]) -> bool:
    """Whether the patch is mostly these edits, or its title speaks of what they compute."""
    if 2 * len(own) > len(all_edits):
        return True
    return not _stems(title).isdisjoint(s for e in own for name in e.names for s in _stems(name))


def _stems(text: str) -> set[str]:
    return {w[:_STEM_LETTERS] for w in words(text) if len(w) > 3 and w not in _SAYS_NOTHING}
