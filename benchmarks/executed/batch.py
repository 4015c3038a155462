"""A small batch on which every bound binds somewhere. Its tables stand in for the models."""

import torch

ROWS, TOKENS, MICRO_BATCH = 80, 6, 40
PAD, EOS, FIRST_ID = 0, 1, 2
MICRO_BATCHES = [slice(start, start + MICRO_BATCH) for start in range(0, ROWS, MICRO_BATCH)]
# Responses' mean log-ratios: on both sides of GSPO's bounds, of the usual ones and of a dual clip.
_MEAN_LOG_RATIOS = (0, 3.5e-4, -3.5e-4, 4.5e-4, -2.5e-4, 0.1, -0.1, 0.22, -0.25, 1.3, -0.7)


class Batch:
    """A response's tokens, and its prompt of one token, spell the number of its row.

    Length penalties are given `claimed_lengths`, which reach up to `limit`. With `starts_flat`,
    all rewards of the first draw are equal, so dynamic sampling must draw again.
    """

    def __init__(self, limit, starts_flat=False):
        generator = torch.Generator().manual_seed(0)

        def noise(*shape):
            return torch.rand(shape or (ROWS, TOKENS), generator=generator) * 2 - 1

        def cycled(values):
            return torch.tensor([values[row % len(values)] for row in range(ROWS)]).unsqueeze(1)

        self.limit, self.starts_flat, self.draws = limit, starts_flat, 0
        self.lengths = torch.randint(2, TOKENS + 1, (ROWS,), generator=generator)
        self.lengths[1:5] = 2
        self.lengths[::16] = TOKENS
        self.is_truncated = (self.lengths == TOKENS) & (torch.arange(ROWS) % 2 == 0)
        self.mask = (torch.arange(TOKENS) < self.lengths[:, None]).float()
        self.claimed_lengths = (limit * (0.8 + 0.2 * noise(ROWS))).long()
        self.reward_parts = noise(ROWS, 2) * torch.tensor([1.0, 0.3]) + 0.3
        self.rewards = self.reward_parts.sum(1)
        self.values = noise() * self.mask
        self.greedy_reward = 0.25

        spread = noise() * 1.4
        spread -= (spread * self.mask).sum(1, keepdim=True) / self.lengths[:, None]
        self.log_probs = (noise() - 7).requires_grad_()
        self.entropy = (noise() + 2).requires_grad_()
        self.old = self.log_probs.detach() - spread - cycled(_MEAN_LOG_RATIOS)
        self.reference = self.log_probs.detach() - spread / 2 + noise() / 2
        self.sampler = self.old - noise() * cycled((0.001, 0.3, 2.0)) - cycled((0, 0, 0, 0, 0.9))

        self.prompt_ids = torch.arange(ROWS).unsqueeze(1) + FIRST_ID
        self.response_ids = self.prompt_ids * self.mask.long()
        ended = ~self.is_truncated
        self.response_ids[ended, self.lengths[ended] - 1] = EOS
        self.input_ids = torch.cat([self.prompt_ids, self.response_ids], 1)
        self.attention_mask = (self.input_ids != PAD).long()

    def draw(self):
        """Whether this draw is the flat one."""
        self.draws += 1
        return self.starts_flat and self.draws == 1

    def at_last_token(self, rewards):
        return torch.zeros(ROWS, TOKENS).scatter(1, self.lengths[:, None] - 1, rewards[:, None])

    def unpadded(self, table):
        return [row[:length].tolist() for row, length in zip(table, self.lengths, strict=True)]


def rows_of(token_ids):
    return token_ids[:, 0] - FIRST_ID
