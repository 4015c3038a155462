"""Names that some paper has coined, and that people use for something else."""

import re

_EVERYDAY_NAMES = (
    # Money, business and computing.
    "USD EUR GBP CNY JPY SLA SLO KPI ROI CEO CTO GDP ETA MVP OKR SDK IDE SQL CSV XML HTML HTTP "
    "REST AWS GCP RAM SSD TPU DNS SSH TCP VPN CDN MIT IBM AMD ARM USA NASA ASAP DOI "
    # What textbooks of machine learning teach.
    "DQN DDQN DDPG TD3 SAC A2C A3C TRPO SARSA MCTS MDP POMDP UCB SGD MLP CNN RNN LSTM GRU GAN "
    "VAE GNN SVM PCA MSE MAE MLE EMA AUC NLP OCR ASR TTS RAG CoT PEFT SOTA AGI MCP "
    # The tools, benchmarks and venues of any training run.
    "vLLM SGLang PyTorch JAX DeepSpeed Megatron SLURM NVIDIA DGX WandB Adam AdamW "
    "AIME AMC MATH GSM8K GPQA MMLU ICLR ICML NeurIPS COLM ACL EMNLP AAAI RSS BLOG HOME"
)
_EVERYDAY = frozenset(_EVERYDAY_NAMES.split())
_MODEL_FAMILY = re.compile(
    r"(?:deepseek|qwen|qwq|llama|gpt|chatgpt|claude|gemini|gemma|mistral|mixtral|phi|glm|kimi|grok"
    r"|olmo|minimax|nemotron|internlm|openai)(?![a-z])",
    re.IGNORECASE,
)
_NUMBER_FORMAT_OR_CHIP = re.compile(r"(?:FP|BF|INT|NVFP|MXFP|TF)\d{1,2}|[ABHV]\d00")
_MODEL_SIZE = re.compile(r"[- ]\d+(?:\.\d+)?B\b", re.IGNORECASE)


def is_everyday(name: str, *, is_main_name: bool) -> bool:
    """A model's name stands only for the paper that it is the main name of, with its version."""
    if _MODEL_FAMILY.match(name):
        is_bare = _MODEL_FAMILY.fullmatch(name) or _MODEL_SIZE.search(name)
        return bool(is_bare) or not is_main_name
    return name in _EVERYDAY or bool(_NUMBER_FORMAT_OR_CHIP.fullmatch(name))
