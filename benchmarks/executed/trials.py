"""The configs that are run in one release: blocks, each less one key, and moves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from uptake.catalog.entries import MethodEntry
from uptake.domain.objective import Objective, in_effect, unknown_facets
from uptake.objective.blocks import write_block
from uptake.objective.evaluation import Evaluation, evaluate
from uptake.objective.methods import methods_on
from uptake.objective.moves import move
from uptake.objective.offers import OfferFinder
from uptake.objective.rulebook import Rulebook

# Methods that no facet describes and the reference computes.
NAMED_IN_REFERENCE = {"gdpo", "high-entropy-tokens", "opsm", "unbiased-kl"}
_NEED_GROUPS = ("group_mean", "leave_one_out")
# Blocks are added to a run. AReaL's default KL term needs a section, and slime's GRPO a group.
_IN_THE_RUN = {"examples/math/gsm8k_rl.py": {"kl": 0}, "train.py": {"group": 4}}

_GRPO: Objective = {
    **{"baseline": "group_mean", "scale": "group_std", "whitening": False, "group_size": 8},
    **{"surrogate": "clipped", "ratio": "token", "clip_low": 0.2, "clip_high": 0.2},
    **{"dual_clip": None, "aggregation": "token_mean", "token_mean_over": "batch"},
    **{"kl_in": "none", "entropy_coefficient": 0, "sampler_correction": "none"},
    **{"dynamic_sampling": False, "overlong_penalised": False, "overlong_masked": False},
    **{"ratio_pooled_as": "geometric", "ratio_to_sampler": False, "spread_of": "advantages"},
    **{"kept_weight": "token_ratio", "kept_cap": None, "kl_charged_to": "return"},
}


def _kl(place: str, estimator: str) -> Objective:
    return {"kl_in": place, "kl_estimator": estimator, "kl_coefficient": 0.03}


def _corrected(kind: str, low: float | None, high: float, ratio: str = "product") -> Objective:
    bounds = {"correction_low": low, "correction_high": high}
    return {"sampler_correction": kind, "correction_ratio": ratio, **bounds}


# Their numbers are nobody's defaults, so that a wrong conversion shows.
MOVED: dict[str, Objective] = {
    "grpo with kl": {"aggregation": "sequence_mean", "entropy_coefficient": 0.02}
    | _kl("loss", "k3"),
    "gspo": {"ratio": "sequence", "clip_low": 3e-4, "clip_high": 4e-4}
    | {"aggregation": "sequence_mean", "group_size": 4},
    "cispo with tis": {"surrogate": "cispo", "clip_low": None, "clip_high": 2.5}
    | {"scale": "batch_std"}
    | _corrected("token_truncate", None, 1.5),
    "dapo's loss": {"clip_high": 0.28, "dual_clip": 4, "group_size": 16, "overlong_masked": True}
    | {"overlong_penalised": True, "overlong_limit": 8192, "overlong_buffer": 2048}
    | {"overlong_factor": 0.5},
    "ppo": {"baseline": "value_model", "scale": "batch_std", "group_size": 1}
    | {"discount": 0.9, "gae_lambda": 0.8}
    | _kl("reward", "k1"),
    "rloo with icepop": {"baseline": "leave_one_out", "scale": "none"}
    | _corrected("token_mask", 0.6, 4),
    "dr. grpo with k2": {"scale": "none", "aggregation": "constant"} | _kl("loss", "k2"),
    "sapo with a sequence mask": {"surrogate": "sapo", "clip_low": None, "clip_high": None}
    | {"sapo_tau_positive": 0.8, "sapo_tau_negative": 1.5, "aggregation": "sequence_mean"}
    | _corrected("sequence_mask", 0.8, 1.5, "geometric"),
    "reinforce++ with sequence tis": {"baseline": "batch_mean", "scale": "batch_std"}
    | _corrected("sequence_truncate", None, 2.5)
    | _kl("reward", "k3"),
    "lite ppo against the sampler": {"scale": "batch_std", "spread_of": "rewards"}
    | {"ratio_to_sampler": True},
    "a token mask with no weights": {"kept_weight": "none"} | _corrected("token_mask", 0.6, 4),
    "a sequence mask with tis": {"kept_cap": 1.2}
    | _corrected("sequence_mask", 0.8, 1.5, "geometric"),
}


@dataclass(frozen=True)
class Trial:
    """`objective` is what Uptake says of the text, unless the reference cannot compute that."""

    text: str
    entry: str
    limit: int
    starts_flat: bool
    objective: Objective | None = field(compare=False)
    methods: list[str] = field(compare=False)
    has_problems: bool = field(compare=False)


@dataclass(frozen=True)
class Case:
    """A method's block, with a digest, or a move. `without` is by required key."""

    name: str
    trial: Trial
    # Whether the block itself is marked as changed, and whether any facet of its objective is.
    is_block_in_doubt: bool
    is_in_doubt: bool
    digest: str | None = None
    without: dict[str, Trial] = field(default_factory=dict)


def cases_of(rulebook: Rulebook, methods: Mapping[str, MethodEntry]) -> Iterator[Case]:
    def is_in_doubt(evaluation: Evaluation) -> bool:
        return not all(map(rulebook.holds, evaluation.deciders.values()))

    finder = OfferFinder(rulebook, methods)
    named = {slug for rule in rulebook.anchored.profile.rules for slug in rule.turns_on}
    for slug in (slug for slug in methods if methods[slug].computes or slug in named):
        if offer := finder.offer(slug):
            rules = offer.evaluation.rules
            trial = _trial(offer.evaluation, methods)
            without = {}
            for name in offer.plain.typed:
                if name not in rules.entry.when and rules.keys[name].text != "":
                    less = _without(offer.evaluation, name)
                    without[rules.keys[name].key] = _trial(less, methods, trial)
            is_marked = not all(map(rulebook.holds, offer.rules))
            is_marked |= not rulebook.lost_keys.isdisjoint(offer.evaluation.typed)
            doubts = is_marked, is_marked or is_in_doubt(offer.evaluation)
            yield Case(slug, trial, *doubts, offer.digest, without)
    for name, changes in MOVED.items():
        if moved := move(in_effect(_GRPO | changes), [], rulebook, methods):
            trial = _trial(moved.evaluation, methods)
            yield Case(f"move of {name}", trial, *[is_in_doubt(moved.evaluation)] * 2)


def _without(evaluation: Evaluation, name: str) -> Evaluation:
    rules, typed = evaluation.rules, evaluation.typed
    mandatory = {k: v for k, v in rules.entry.mandatory.items() if k != rules.keys[name].key}
    rules = replace(rules, entry=rules.entry.model_copy(update={"mandatory": mandatory}))
    return evaluate(rules, {key: typed[key] for key in typed if key != name})


def _trial(
    evaluation: Evaluation, methods: Mapping[str, MethodEntry], like: Trial | None = None
) -> Trial:
    """One that is `like` another gets the same batch."""
    if base := _IN_THE_RUN.get(evaluation.rules.entry.entry):
        evaluation = evaluate(evaluation.rules, base | dict(evaluation.typed))
    objective = evaluation.objective
    block = write_block(evaluation.rules, evaluation.typed, is_whole_config=True)
    on = list(methods_on(evaluation, methods))
    own_limit = int(objective.get("overlong_limit") or 0)
    limit = like.limit if like else own_limit or 512
    starts_flat = like.starts_flat if like else bool(objective.get("dynamic_sampling"))
    is_computable = not (
        unknown_facets(objective)
        or "other" in objective.values()
        or any(not methods[slug].facets and slug not in NAMED_IN_REFERENCE for slug in on)
        # Frameworks differ on a response that is longer than the limit, and on a group of one.
        or 0 < own_limit < limit
        or objective.get("overlong_buffer") == 0
        or starts_flat != objective["dynamic_sampling"]
        or (objective["group_size"] == 1 and objective["baseline"] in _NEED_GROUPS)
    )
    fails = bool(evaluation.failed_checks)
    return Trial(
        block.text, block.entry, limit, starts_flat, objective if is_computable else None, on, fails
    )
