"""What a run computes, as facets that belong to no framework."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

FacetValue = str | bool | int | float | None
# A facet that is not known is left out. None means that there is none.
Objective = dict[str, FacetValue]

# An upper bound on a ratio from which on it never binds, and what is written for "no bound".
NEVER_BINDS = 1e4
NO_BOUND = 1e9


class AnswerBasis(StrEnum):
    """What an answer rests on."""

    EXECUTED = "executed"
    MODEL_READ = "model_read"
    DETECTED = "detected"

    @property
    def words(self) -> str:
        return _BASIS_WORDS[self]


_BASIS_WORDS = {
    AnswerBasis.EXECUTED: "Checked by running the release's own code",
    AnswerBasis.MODEL_READ: "Read from the code by a model",
    AnswerBasis.DETECTED: "Detected automatically",
}


class How(StrEnum):
    """How a framework offers a method."""

    OPTION = "option"
    ALWAYS_ON = "always_on"
    EXAMPLE = "example"


@dataclass(frozen=True, slots=True)
class Facet:
    """One without `choices` is a number. It has no meaning unless `part_of` has a value listed."""

    title: str
    choices: tuple[str | bool | None, ...] = ()
    part_of: tuple[str, tuple[str, ...]] | None = None


_MASKS = ("token_mask", "sequence_mask")
_CORRECTIONS = ("token_truncate", "sequence_truncate", *_MASKS)
_MASKED = ("sampler_correction", _MASKS)
_CORRECTED = ("sampler_correction", _CORRECTIONS)
_PENALISED = ("overlong", ("penalty", "both"))
_BASELINES = ("group_mean", "leave_one_out", "value_model", "batch_mean", "greedy", "none", "other")

# In the order in which a move cares for them.
FACETS = {
    "baseline": Facet("Baseline", _BASELINES),
    "surrogate": Facet("Surrogate", ("clipped", "cispo", "sapo", "reinforce", "other")),
    "ratio": Facet("Ratio", ("token", "sequence")),
    "ratio_pooled_as": Facet("Sequence ratio", ("geometric", "product"), ("ratio", ("sequence",))),
    "scale": Facet("Advantage divided by", ("group_std", "batch_std", "none", "other")),
    "group_size": Facet("Group size"),
    "kl_in": Facet("KL term", ("none", "loss", "reward")),
    "kl_coefficient": Facet("KL coefficient"),
    "kl_estimator": Facet("KL estimator", ("k1", "k2", "k3", "other", None)),
    "clip_high": Facet("Upper clip"),
    "clip_low": Facet("Lower clip"),
    "aggregation": Facet("Loss averaged as", ("token_mean", "sequence_mean", "constant", "other")),
    "dynamic_sampling": Facet("Dynamic sampling", (False, True)),
    "sampler_correction": Facet("Sampler correction", ("none", *_CORRECTIONS, "other")),
    "overlong": Facet("Overlong responses", ("none", "penalty", "mask", "both")),
    "entropy_coefficient": Facet("Entropy bonus"),
    "dual_clip": Facet("Dual clip"),
    "whitening": Facet("Second whitening", (False, True)),
    "correction_ratio": Facet(
        "Correction's ratio",
        ("product", "geometric"),
        ("sampler_correction", ("sequence_truncate", "sequence_mask")),
    ),
    "kept_weight": Facet(
        "Weight of what the mask keeps",
        ("none", "token_ratio", "product_ratio", "geometric_ratio", "other"),
        _MASKED,
    ),
    "correction_high": Facet("Correction's upper bound", part_of=_CORRECTED),
    "correction_low": Facet("Correction's lower bound", part_of=_CORRECTED),
    "kept_cap": Facet("Cap on that weight", part_of=_MASKED),
    "ratio_to_sampler": Facet(
        "Sampler as old policy", (False, True), ("sampler_correction", ("none",))
    ),
    "spread_of": Facet("Batch spread of", ("advantages", "rewards"), ("scale", ("batch_std",))),
    "kl_charged_to": Facet(
        "KL charged to", ("response", "return", "token"), ("kl_in", ("reward",))
    ),
    "overlong_limit": Facet("Overlong limit", part_of=_PENALISED),
    "overlong_buffer": Facet("Overlong buffer", part_of=_PENALISED),
    "overlong_factor": Facet("Overlong factor", part_of=_PENALISED),
    "sapo_tau_positive": Facet("Positive temperature", part_of=("surrogate", ("sapo",))),
    "sapo_tau_negative": Facet("Negative temperature", part_of=("surrogate", ("sapo",))),
    "discount": Facet("Discount", part_of=("baseline", ("value_model",))),
    "gae_lambda": Facet("GAE lambda", part_of=("baseline", ("value_model",))),
    "token_mean_over": Facet(
        "Token mean over", ("batch", "micro_batch"), ("aggregation", ("token_mean",))
    ),
}

# What a run may well do without.
ADDITIONS = {"kl_in", "kl_coefficient", "kl_estimator", "dynamic_sampling", "sampler_correction"}
ADDITIONS |= {"overlong", "entropy_coefficient", "dual_clip", "whitening"}
ADDITIONS |= {"kept_cap", "ratio_to_sampler"}

# Frameworks switch the two halves of `overlong` apart, so rules give these in its place.
_OVERLONG = {
    (False, False): "none",
    (True, False): "penalty",
    (False, True): "mask",
    (True, True): "both",
}
_HALF_TITLES = {"overlong_penalised": "Overlong penalty", "overlong_masked": "Overlong mask"}
OVERLONG_HALVES = tuple(_HALF_TITLES)
RULE_FACETS = {
    name: Facet(_HALF_TITLES[name], (False, True)) if whole == "overlong" else facet
    for whole, facet in FACETS.items()
    for name in (OVERLONG_HALVES if whole == "overlong" else (whole,))
}
# The number that stands for "no bound" where a framework takes only numbers.
UNBOUNDED = {"clip_low": 1.0, "correction_low": 0.0}
UNBOUNDED |= dict.fromkeys(("clip_high", "dual_clip", "correction_high", "kept_cap"), NO_BOUND)


def same_value(one: object, other: object) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-9)
    return one == other


def in_rule_facets(objective: Mapping[str, FacetValue]) -> Objective:
    split = {name: value for name, value in objective.items() if name != "overlong"}
    for halves, whole in _OVERLONG.items():
        if objective.get("overlong") == whole:
            split |= zip(OVERLONG_HALVES, halves, strict=True)
    return split


def in_effect(given: Mapping[str, FacetValue]) -> Objective:
    """What rules give, less what has no effect: an idle KL term, or a bound that never binds."""
    facets = dict(given)
    if facets.get("kl_in") == "none" or facets.get("kl_coefficient") == 0:
        facets |= {"kl_in": "none", "kl_estimator": None, "kl_coefficient": 0}
    elif "kl_coefficient" not in facets or "kl_in" not in facets:
        for name in ("kl_in", "kl_estimator", "kl_coefficient"):
            facets.pop(name, None)
    for name in UNBOUNDED:
        if isinstance(bound := facets.get(name), int | float) and _never_binds(name, bound):
            facets[name] = None
    if _is_cap_out_of_reach(facets):
        facets["kept_cap"] = None
    if facets.get("overlong_factor") == 0:
        facets["overlong_penalised"] = False
    if all(half in facets for half in OVERLONG_HALVES):
        facets["overlong"] = _OVERLONG[
            bool(facets[OVERLONG_HALVES[0]]), bool(facets[OVERLONG_HALVES[1]])
        ]
    return {name: facets[name] for name in FACETS if name in facets and applies(name, facets)}


def applies(name: str, objective: Objective) -> bool:
    whole = FACETS[name].part_of
    return whole is None or objective.get(whole[0]) in whole[1]


def unknown_facets(objective: Objective) -> list[str]:
    return [name for name in FACETS if name not in objective and applies(name, objective)]


def _never_binds(name: str, bound: float) -> bool:
    if name == "clip_low":
        return bound >= 1
    return bound <= 0 if name == "correction_low" else bound >= NEVER_BINDS


def _is_cap_out_of_reach(facets: Objective) -> bool:
    """A weight that is the ratio which the mask tests cannot exceed the mask's bound."""
    level = "token" if facets.get("sampler_correction") == "token_mask" else None
    is_tested = facets.get("kept_weight") == f"{level or facets.get('correction_ratio')}_ratio"
    cap, high = facets.get("kept_cap"), facets.get("correction_high")
    return facets.get("kept_weight") == "none" or (
        is_tested and isinstance(cap, int | float) and isinstance(high, int | float) and cap >= high
    )


def facet_words(value: FacetValue) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:g}"
    return "none" if value is None else value.replace("_", " ")
