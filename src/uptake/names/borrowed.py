"""Names that a paper uses but cannot have coined."""

import datetime as dt
from difflib import SequenceMatcher

from uptake.domain.papers import CoinedName
from uptake.domain.vocabulary import name_key

_GENERAL_TERMS = frozenset(
    name_key(term)
    for line in (
        "AI, ML, NLP, RL, DRL, MARL, IRL, SFT, RFT, RLHF, RLVR, KD, KL, MDP, POMDP, MCTS, RM, PRM",
        "LM, LLM, MLLM, LMM, VLM, LVLM, VLA, LRM, SLM, MoE, CoT, RAG, ICL, PEFT, QA, VQA, GUI, API",
        "CNN, GNN, RNN, LSTM, MLP, GAN, VAE, ViT, GPU, KV, OOD, SOTA, ASR, TTS, OCR, SQL, IoT, UAV",
        "PO, EMA, GenRM, GRM, ORM, DT, LR, ELBO, MAS, NER, FL, KG, MCP",
        "English, Chinese, Arabic, Bayesian, Gaussian, Markov, Python",
        "Transformer, Reinforcement Learning, Large Language Model, Language Model, Agentic AI",
        "Supervised Fine-Tuning, Chain-of-Thought, Mixture-of-Experts, Monte Carlo, Generative AI",
        "Monte Carlo Tree Search, Knowledge Distillation, Retrieval-Augmented Generation",
        "Position, Survey, Review, Tutorial, Poster, Demo, Abstract, Perspective, Comment, Part",
        "Commentary, Opinion, Editorial, Viewpoint, Vision, Note, Report, Erratum, Thesis",
        "Technical Report, Position Paper, Case Study, Extended Abstract, Short Paper, SoK",
    )
    for term in line.split(", ")
)
# Later papers "introduce" these into a field of their own. Each has the month after its paper.
_ESTABLISHED = {
    ("GAE", "Generalized Advantage Estimation"): dt.date(2015, 7, 1),
    ("PPO", "Proximal Policy Optimization"): dt.date(2017, 8, 1),
    ("SAC", "Soft Actor-Critic"): dt.date(2018, 2, 1),
    ("LoRA", "Low-Rank Adaptation"): dt.date(2021, 7, 1),
    ("DPO", "Direct Preference Optimization"): dt.date(2023, 6, 1),
    ("OPD", "On-Policy Distillation"): dt.date(2023, 7, 1),
    ("GRPO", "Group Relative Policy Optimization"): dt.date(2024, 3, 1),
    ("KTO", "Kahneman-Tversky Optimization"): dt.date(2024, 3, 1),
    ("RLOO", "REINFORCE Leave-One-Out"): dt.date(2024, 3, 1),
    ("DAPO", "Dynamic Sampling Policy Optimization"): dt.date(2025, 4, 1),
    ("GSPO", "Group Sequence Policy Optimization"): dt.date(2025, 8, 1),
}
_COINED_BEFORE = {name_key(name): day for names, day in _ESTABLISHED.items() for name in names}
_EXPANSIONS = {name_key(name): name_key(words) for name, words in _ESTABLISHED}


def is_borrowed(coined: CoinedName, submitted: dt.date) -> bool:
    key = name_key(coined.name)
    if len(key) < 2 or key in _GENERAL_TERMS or key.removesuffix("s") in _GENERAL_TERMS:
        return True
    if submitted < _COINED_BEFORE.get(key, dt.date.max):
        return False
    # The same letters for other words are a new name, but authors often misremember a word.
    words = name_key(coined.expansion or "").replace("isation", "ization")
    usual = _EXPANSIONS.get(key, words)
    return not words or usual in words or SequenceMatcher(None, usual, words).ratio() > 0.77
