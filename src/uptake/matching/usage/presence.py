"""Whether and how a method can be run in one tree."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Tier
from uptake.matching.codebase import OptionOccurrence
from uptake.matching.known import Knowledge
from uptake.matching.linking.links import LinkedOption, Rank, Rule
from uptake.matching.linking.signatures import Shape
from uptake.matching.usage.settings import settings_of
from uptake.matching.usage.trees import TreeIndex
from uptake.options.words import words

# With fewer of its parts than this, and no option of its own, a composite method is not there.
PARTS_OF_A_WHOLE = 2
# The default of such a key does nothing until another key turns the feature on.
_ONLY_ONCE_ENABLED = {"kl", "correction", "distillation", "importance", "rejection", "replay"}


@dataclass(frozen=True)
class Presence:
    """`live` is empty where all that the tree has is keys that nothing reads."""

    live: list[LinkedOption]
    ignored_keys: list[str]
    tier: Tier
    settings: list[Setting]
    shown: LinkedOption


def by_target(
    linked: Iterable[LinkedOption], knowledge: Knowledge
) -> dict[str, list[LinkedOption]]:
    """A composite method gets the options of its parts too."""
    grouped: dict[str, list[LinkedOption]] = defaultdict(list)
    parts: dict[str, list[LinkedOption]] = defaultdict(list)
    for option in linked:
        grouped[option.link.target].append(option)
        if whole := knowledge.whole_of(option.link.target):
            # An option that selects the whole comes before those of its parts.
            link = option.link._replace(rank=option.link.rank + Rank.COMMON_NAME_AS_VALUE)
            parts[whole].append(option._replace(link=link))
    for whole, found in parts.items():
        if whole in grouped or len({link.target for _, link in found}) >= PARTS_OF_A_WHOLE:
            grouped[whole] += found
    return dict(grouped)


def presence(
    tree: TreeIndex, linked: list[LinkedOption], related: Iterable[LinkedOption]
) -> Presence | None:
    """None where all that is left is a helper class, which often outlives its setting."""
    live = [option for option in linked if not _is_dead(tree, option.occurrence)]
    dead = [option for option in linked if _is_dead(tree, option.occurrence)]
    ignored = [candidate.setting.key for candidate in settings_of(tree, dead)] if dead else []
    if dead and all(occurrence.in_recipe_repository for occurrence, _ in live):
        # The framework itself accepts the key and ignores it, whatever another repository does.
        live = []
    if not live:
        return Presence([], ignored, dead[0].occurrence.tier, [], dead[0])
    tier = min((_tier(tree, occurrence) for occurrence, _ in live), key=lambda tier: tier.rank)
    usable = [option for option in related if not _is_dead(tree, option.occurrence)]
    found = settings_of(tree, [*live, *usable])
    if not found and all(map(_is_left_over, live)):
        return None
    best = [option for option in live if found and option.occurrence is found[0].occurrence]
    shown = (
        best or [min(live, key=lambda option: (option.occurrence.tier.rank, option.link.rank))]
    )[0]
    settings = [candidate.setting for candidate in found]
    is_composite = len({link.target for _, link in live}) > 1
    if tier is Tier.CORE and best and not is_composite and _is_on_by_default(settings[0], shown):
        tier = Tier.DEFAULT
    return Presence(live, ignored, tier, settings, shown)


def _is_dead(tree: TreeIndex, occurrence: OptionOccurrence) -> bool:
    name = tree.unread_key(occurrence.option)
    return name is not None and not tree.unread[name] and not occurrence.in_recipe_repository


def _is_left_over(linked: LinkedOption) -> bool:
    return linked.occurrence.signature.shape is Shape.CLASS and linked.link.rule is Rule.SPELLING


def _tier(tree: TreeIndex, occurrence: OptionOccurrence) -> Tier:
    """A key that only a recipe reads is part of that recipe, wherever it is declared."""
    return Tier.RECIPE if tree.unread_key(occurrence.option) else occurrence.tier


def _is_on_by_default(setting: Setting, shown: LinkedOption) -> bool:
    occurrence, link = shown
    selects = occurrence.signature.shape is Shape.CHOICE or setting.value in ("true", "false")
    is_default = (setting.default or "").lower() == setting.value.lower() != "none"
    is_sure = link.rank < Rank.INFERRED and _ONLY_ONCE_ENABLED.isdisjoint(words(setting.key))
    return selects and is_default and is_sure
