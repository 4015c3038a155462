import datetime as dt

import pytest

from tests.support.papers import make_paper
from uptake.papers.scope import is_on_topic, out_of_pool_reason


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"abstract": "RL-trained LLMs."},
        {"abstract": r"\textbf{R}einforcement-\textbf{L}earning for vision-language models."},
        {"title": "GRPO at Scale", "abstract": "For large reasoning models."},
        {"categories": ()},
        {"categories": ("cs.CV", "cs.AI")},
        {"submitted": dt.date(2025, 1, 1)},
    ],
)
def test_in_the_pool(fields):
    assert out_of_pool_reason(make_paper(**fields)) is None


@pytest.mark.parametrize(
    ("fields", "reason", "is_stored"),
    [
        ({"submitted": dt.date(2024, 12, 31)}, "before 2025", True),
        ({"categories": ("cs.CV",)}, "not listed in cs.LG", True),
        ({"abstract": "Reinforcement learning for robots."}, "not mention language models", True),
        (
            {"abstract": "A URL for a world of LLMs with support."},
            "not mention reinforcement",
            True,
        ),
        ({"abstract": "DPO for diffusion."}, "neither", True),
        ({"abstract": "Bellman's world and its fulfillment."}, "neither", False),
    ],
)
def test_out_of_the_pool_with_a_reason(fields, reason, is_stored):
    paper = make_paper(**fields)
    assert reason in out_of_pool_reason(paper)
    assert is_on_topic(paper) == is_stored
