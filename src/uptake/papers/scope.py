"""Which papers are stored, and which of those form the pool."""

import datetime as dt
import re
from dataclasses import replace

from uptake.domain.papers import Paper

POOL_START = dt.date(2025, 1, 1)
POOL_CATEGORIES = ("cs.LG", "cs.CL", "cs.AI")
_NEIGHBOURING_CATEGORIES = {*POOL_CATEGORIES, "cs.CV", "cs.RO", "cs.MA", "cs.NE", "stat.ML"}


class _Terms:
    """Lower-case terms. `^` and `$` tie a term to the start and end of a word."""

    def __init__(self, *terms: str) -> None:
        self._terms = [(term.strip("^$"), _word_pattern(term)) for term in terms]

    def occur_in(self, text: str) -> bool:
        # A substring test rules out most terms many times faster than one large pattern.
        return any(core in text and pattern.search(text) for core, pattern in self._terms)


def _word_pattern(term: str) -> re.Pattern[str]:
    core = re.escape(term.strip("^$"))
    start = rf"(?<![a-z]{core})" if term.startswith("^") else ""
    return re.compile(core + start + ("(?![a-z])" if term.endswith("$") else ""))


_RL = _Terms(
    "reinforcement learning", "^rl$", "rlhf", "rlvr", "^rlaif", "grpo", "^ppo$", "policy optimi",
    "policy gradient", "reinforcement fine", "reinforcement post", "verifiable reward",
)  # fmt: skip
_LANGUAGE_MODELS = _Terms(
    "language model", "^llm", "^mllm", "llms$", "llm$", "reasoning model", "^vlm", "^lvlm",
    "^lrms$", "chain of thought",
)  # fmt: skip
# Storing is generous, since a paper outside the pool can still be what a framework implements.
_NEAR_EITHER = _Terms(
    "preference optimi", "preference learning", "preference alignment", "^dpo$", "reward model",
    "^on policy", "^off policy", "reinforced fine", "actor critic", "^q learning", "^lms$", "^lm$",
    "^gpt", "chatgpt", "^qwen", "^llama", "deepseek",
)  # fmt: skip
_MARKUP = re.compile(r"\\[a-z]+|[{}$*]")


def is_on_topic(paper: Paper) -> bool:
    """Whether the paper mentions RL or language models, and so is stored."""
    text = _searchable(paper)
    return _LANGUAGE_MODELS.occur_in(text) or _RL.occur_in(text) or _NEAR_EITHER.occur_in(text)


def out_of_pool_reason(paper: Paper) -> str | None:
    """Why the paper is not in the pool, as a sentence; None if it is."""
    if paper.submitted < POOL_START:
        return f"It was first submitted before {POOL_START.year}."
    if paper.categories and not any(name in POOL_CATEGORIES for name in paper.categories):
        return "It is not listed in cs.LG, cs.CL or cs.AI."
    text = _searchable(paper)
    rl, language_models = _RL.occur_in(text), _LANGUAGE_MODELS.occur_in(text)
    if rl and language_models:
        return None
    if not rl and not language_models:
        return "Its title and abstract mention neither reinforcement learning nor language models."
    missing = "language models" if rl else "reinforcement learning"
    return f"Its title and abstract do not mention {missing}."


def abridged(paper: Paper) -> Paper:
    """What is kept of an off-topic record: far from machine learning, only enough to cite it."""
    if not paper.categories or _NEIGHBOURING_CATEGORIES.intersection(paper.categories):
        return paper
    return replace(paper, abstract="", authors="", comments=None)


def _searchable(paper: Paper) -> str:
    text = f"{paper.title}. {paper.abstract}".lower()
    if "\\" in text or "*" in text:
        text = _MARKUP.sub("", text)
    return text.replace("-", " ")
