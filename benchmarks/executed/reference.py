"""What an objective computes, written from the facets' definitions and the methods' papers."""

from itertools import product
from types import SimpleNamespace

import torch

from benchmarks.executed.batch import MICRO_BATCHES, ROWS, TOKENS

# What the facets leave open. A framework may take any one choice of each.
ADVANTAGE_CONVENTIONS = {
    "batch_of": ("tokens", "responses", "tokens_and_padding"),
    "is_recentred": (False, True),
    "bessel": (1, 0),
    "epsilon": (0, 1e-5, 1e-4),
    "kl_of": ("old", "sampler"),
    "is_masked_first": (False, True),
    "is_spread_of_others": (False, True),
}
LOSS_CONVENTIONS = {
    "sequence_gradient": ("shared", "per_token"),
    "dropped_count": ("all", "sequences", "none"),
    "opsm_threshold": (0.5, 1e-4),
    "kl_ratio_to": ("old", "sampler", "log_probs"),
    "kl_cut": (torch.inf, 10),
    "is_kl_corrected": (False, True),
    "kl_averaged_as": ("policy", "batch", "micro_batch", "sequence_mean"),
    "entropy_averaged_as": ("policy", "batch", "micro_batch"),
}
# What blocks write for a method that no facet describes.
TOP_ENTROPY_SHARE = 0.2


def conventions(choices):
    for chosen in product(*choices.values()):
        yield SimpleNamespace(**dict(zip(choices, chosen, strict=True)))


def advantages(objective, methods, batch, convention):
    facets, mask = SimpleNamespace(**objective), batch.mask
    if convention.is_masked_first:
        mask = mask * _correction(facets, batch)[1]
    rewards, kl = batch.rewards + _length_penalty(facets, batch), torch.zeros(ROWS, TOKENS)
    if facets.kl_in == "reward":
        # Those frameworks that offer k3 here cut it at 10.
        kl = _kl(facets, getattr(batch, convention.kl_of), batch.reference).clamp(max=10)
        kl = facets.kl_coefficient * kl * mask
    if objective.get("kl_charged_to") == "response":
        rewards, kl = rewards - kl.sum(1), kl * 0

    def in_groups(values):
        groups = values.view(-1, int(facets.group_size))
        others = (groups.sum(1, keepdim=True) - groups) / (groups.shape[1] - 1)
        baselines = {"group_mean": groups.mean(1, keepdim=True), "leave_one_out": others}
        centred = groups - (baselines | {"greedy": batch.greedy_reward}).get(facets.baseline, 0)
        if facets.scale == "group_std":
            spread = groups.std(1, correction=convention.bessel, keepdim=True)
            if convention.is_spread_of_others and facets.baseline == "leave_one_out":
                size = groups.shape[1]
                rest = groups[:, None].expand(-1, size, -1)[:, ~torch.eye(size, dtype=torch.bool)]
                spread = rest.view(-1, size, size - 1).std(2, correction=convention.bessel)
            centred = centred / (spread + convention.epsilon)
        return centred.flatten()

    def sample(table):
        return table[:, 0] if convention.batch_of == "responses" else table[mask > 0]

    if facets.baseline == "value_model":
        found = _gae(facets, batch.at_last_token(rewards) - kl, batch.values, mask > 0)
    else:
        parts = batch.reward_parts.T.contiguous() if "gdpo" in methods else [rewards]
        charge = kl if objective.get("kl_charged_to") == "token" else kl.flip(1).cumsum(1).flip(1)
        found = sum(map(in_groups, parts))[:, None] - charge
    is_recentred = convention.is_recentred and facets.scale != "group_std"
    is_padded = convention.batch_of == "tokens_and_padding"
    centred = found - ((found * mask).mean() if is_padded else sample(found).mean())
    if facets.baseline == "batch_mean" or facets.whitening or is_recentred:
        found = centred
    if facets.scale == "batch_std" or facets.whitening:
        gaps = sample(centred)
        if objective.get("spread_of") == "rewards":
            gaps = rewards - rewards.mean()
        spread = (gaps.square().sum() / (len(gaps) - convention.bessel)).sqrt()
        found = found / (spread + convention.epsilon)
    return found * mask


def loss(objective, methods, batch, advantage, convention, constant):
    facets = SimpleNamespace(**objective)
    weight, is_kept = _correction(facets, batch)
    if facets.overlong in ("mask", "both"):
        is_kept = is_kept & ~batch.is_truncated[:, None]
    if "opsm" in methods:
        drift = _mean(batch.old - batch.log_probs, batch.mask)
        is_near = drift <= convention.opsm_threshold
        is_kept = is_kept & ((_mean(advantage, batch.mask) >= 0) | is_near)
    kept = batch.mask * is_kept
    ratio = _ratio(facets, batch, convention)
    gain = weight * _surrogate(facets, ratio, advantage, batch.log_probs)
    if objective.get("ratio_pooled_as") == "product":
        # Such a loss has one term for each response.
        gain = gain / batch.lengths[:, None]
    if "high-entropy-tokens" in methods:
        gain = gain * torch.cat([_top_entropy(batch, rows) for rows in MICRO_BATCHES])

    counted = batch.mask if convention.dropped_count == "all" else kept
    regularised = kept if facets.overlong in ("mask", "both") else counted

    def average(table, aggregation="policy"):
        if aggregation == "policy":
            aggregation = objective.get("token_mean_over", facets.aggregation)
        if aggregation == "constant":
            return table.sum() * constant
        return _average(table, aggregation, counted, convention)

    entropy = average(batch.entropy * regularised, convention.entropy_averaged_as)
    total = -average(gain * kept) - facets.entropy_coefficient * entropy
    if facets.kl_in != "loss":
        return total
    kl = _kl(facets, batch.log_probs, batch.reference)
    if "unbiased-kl" in methods:
        other = (batch.log_probs - getattr(batch, convention.kl_ratio_to).detach()).exp()
        kl = kl * (ratio if convention.kl_ratio_to == "old" else other)
        kl = kl.clamp(max=convention.kl_cut)
    kl = kl * (weight * kept if convention.is_kl_corrected else regularised)
    return total + facets.kl_coefficient * average(kl, convention.kl_averaged_as)


def _length_penalty(facets, batch):
    if facets.overlong not in ("penalty", "both"):
        return 0
    excess = batch.claimed_lengths - (facets.overlong_limit - facets.overlong_buffer)
    return -facets.overlong_factor * excess.clamp(min=0) / facets.overlong_buffer


def _kl(facets, log_probs, reference):
    gap = log_probs - reference
    return {"k1": gap, "k2": gap**2 / 2, "k3": (-gap).exp() + gap - 1}[facets.kl_estimator]


def _gae(facets, rewards, values, is_kept):
    found, running, following = torch.zeros_like(rewards), 0, 0
    for token in reversed(range(TOKENS)):
        surprise = rewards[:, token] + facets.discount * following - values[:, token]
        found[:, token] = surprise + facets.discount * facets.gae_lambda * running
        running = found[:, token].where(is_kept[:, token], running)
        following = values[:, token].where(is_kept[:, token], following)
    return found


def _mean(table, mask):
    return (table * mask).sum(1, keepdim=True) / mask.sum(1, keepdim=True)


def _ratio(facets, batch, convention):
    is_to_sampler = facets.sampler_correction == "none" and facets.ratio_to_sampler
    log_ratio = batch.log_probs - (batch.sampler if is_to_sampler else batch.old)
    if facets.ratio == "token":
        return log_ratio.exp()
    if facets.ratio_pooled_as == "product":
        return (log_ratio * batch.mask).sum(1, keepdim=True).exp()
    shared = _mean(log_ratio, batch.mask)
    if convention.sequence_gradient == "per_token":
        shared = shared.detach() + log_ratio - log_ratio.detach()
    return shared.exp()


def _surrogate(facets, ratio, advantage, log_probs):
    low = 0 if facets.clip_low is None else 1 - facets.clip_low
    clipped = ratio.clamp(low, None if facets.clip_high is None else 1 + facets.clip_high)
    if facets.surrogate == "reinforce":
        return advantage * log_probs
    if facets.surrogate == "cispo":
        return clipped.detach() * advantage * log_probs
    if facets.surrogate == "sapo":
        tau = torch.where(advantage > 0, facets.sapo_tau_positive, facets.sapo_tau_negative)
        return torch.sigmoid(tau * (ratio - 1)) * 4 / tau * advantage
    gain = torch.minimum(ratio * advantage, clipped * advantage)
    if facets.dual_clip is None:
        return gain
    return torch.where(advantage < 0, torch.maximum(gain, facets.dual_clip * advantage), gain)


def _correction(facets, batch):
    """Each token's weight, and whether it stays."""
    everything = torch.ones(ROWS, TOKENS, dtype=torch.bool)
    if facets.sampler_correction == "none":
        return 1, everything
    gaps = (batch.old - batch.sampler) * batch.mask
    ratios = {
        "none": torch.ones(()),
        "token_ratio": gaps.exp(),
        "product_ratio": gaps.sum(1, keepdim=True).exp(),
        "geometric_ratio": _mean(gaps, batch.mask).exp(),
    }
    level, action = facets.sampler_correction.split("_")
    tested = ratios["token_ratio" if level == "token" else f"{facets.correction_ratio}_ratio"]
    low, high = facets.correction_low or 0, facets.correction_high or torch.inf
    if action == "truncate":
        return tested.clamp(low, high), everything
    weight = ratios[facets.kept_weight].clamp(max=facets.kept_cap or torch.inf)
    return weight, (low <= tested) & (tested <= high)


def _top_entropy(batch, rows):
    entropy = batch.entropy[rows].detach()
    return entropy >= entropy[batch.mask[rows] > 0].quantile(1 - TOP_ENTROPY_SHARE)


def _average(table, aggregation, counted, convention):
    if aggregation == "batch":
        return table.sum() / counted.sum()
    if aggregation == "micro_batch":
        means = [table[rows].sum() / counted[rows].sum() for rows in MICRO_BATCHES]
    else:
        lengths = counted.sum(1)
        is_counted = (lengths > 0) | (convention.dropped_count != "none")
        per_response = table.sum(1) / lengths.clamp(min=1)
        means = [per_response[rows].sum() / is_counted[rows].sum() for rows in MICRO_BATCHES]
    return sum(means) / len(means)
