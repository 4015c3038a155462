"""Which part of the objective a piece of code is about, by the names in it."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from uptake.advisories.diffs.statements import IDENTIFIER
from uptake.domain.advisories import CodeArea
from uptake.options.words import snake

_NAMES = {
    CodeArea.CORRECTION: r"importance|tis|mis|is_(?:weights?|ratio)|rollout_(?:is|rs|corr\w*)"
    r"|imp_(?:weights?|ratio)|behav\w*|off_?policy|icepop|opsm",
    CodeArea.KL: r"kld?|kls|divergence|jsd|ref_(?:per_token_)?log\w*",
    CodeArea.ADVANTAGE: r"advantages?|advs?|returns|baselines?|gae|whiten\w*|vpreds?",
    CodeArea.LOSS: r"loss(?:es)?(?!_masks?)|surr\w*|pg|clip_?(?:ratio|range|eps|low|high)\w*"
    r"|eps_clip|epsilon|log_ratio|entrop(?:y|ies)|backward|requires_grad|masked_(?:mean|sum|var)",
    CodeArea.REWARD: r"rewards?|overlong|penalty|scores|filter_groups|dynamic_sampling",
    CodeArea.LOGPROB: r"log_?probs?|logps?|log_softmax|logsumexp|logits|temperature|labels"
    r"|rout(?:er|ing)_replay|routed_experts",
    CodeArea.MASK: r"(?:loss|response|completion|action|tool|env|token|sample|eos)_masks?",
}
_AREA = re.compile(
    "|".join(rf"(?P<{area}>(?<![a-z])(?:{names})(?![a-z]))" for area, names in _NAMES.items())
)
# Quick to look for: a line without any has no area.
_STEMS = re.compile(
    rb"loss|reward|adv|log_?p|logits|kl|entrop|_mask|temperature|importance|clip|returns|whiten"
    rb"|backward|requires_grad"
)
_ARITHMETIC = re.compile(
    r" (?:[-+*/]|\*\*|[-+*/]=) |= -|detach|no_grad|requires_grad|\.(?:sum|mean|std|var|exp|log)\("
    r"|clamp|clip\(|masked_|whiten|all_reduce|softmax|\.div|\.mul|agg_loss"
)


def may_have_area(line: bytes) -> bool:
    return bool(_STEMS.search(line))


@lru_cache(1 << 16)
def area_of_name(identifier: str) -> CodeArea | None:
    found = _AREA.search(snake(identifier))
    return CodeArea(found.lastgroup) if found and found.lastgroup else None


def computes(code: str) -> bool:
    """It does arithmetic on a part of the objective."""
    return bool(_ARITHMETIC.search(code) and area_of([code]))


def area_of_file(path: str) -> CodeArea | None:
    """By its name, or that of its folder."""
    return next(filter(None, map(area_of_name, reversed(path.split("/")[-2:]))), None)


def area_of(texts: Iterable[str]) -> CodeArea | None:
    """The one that is named most often."""
    names = (name for text in texts for name in IDENTIFIER.findall(text))
    counts = Counter(filter(None, map(area_of_name, names)))
    return max(CodeArea, key=counts.__getitem__) if counts else None
