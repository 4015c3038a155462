"""Tell a request for a method from a question, a bug report or a passing citation."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from uptake.domain.threads import Thread
from uptake.threads.titles import Title, has_content

_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
# What every framework starts from, so that naming one rarely asks for it.
_STAPLE = re.compile(r"\b(?:ppo|grpo|dpo|reinforce(?!\+)|rlhf|rlvr)(?:_?trainer)?\b", _FLAGS)
# A method is often proposed before we have its paper, or has none.
_SHAPED_LIKE_A_METHOD = re.compile(
    r"""\b(?!(?i:repo|typo|tempo|expo|topo|hypo|nemo-rl|prime-rl|skyrl|verl|easyr1)\b)
    (?: (?i:[a-z0-9][\w-]{0,12}po)(?:Trainer)? | [A-Z][\w-]{2,}RL | (?i:[a-z]{4,}\+\+) )
    (?![\w+])""",
    re.VERBOSE | re.ASCII,
)
_ALGORITHMIC = re.compile(
    r"""algorithm | \balgos?\b | (?:policy|preference|level)\ optimi[sz]ation | policy\ gradient
    | (?:advantage|kl|baseline)\ (?:estimat|normali[sz]|shaping) | importance\ (?:sampl|weight)
    | (?:policy|surrogate)\ loss | loss\ (?:variant|type|mode) | trust\ region | clip-?\ ?higher
    | (?:dual|adaptive|asymmetric|soft|ratio)[ -]clip | (?:dynamic|rejection|adaptive)\ sampl
    | (?:rout(?:ing|er)|experience)\ replay | replay\ buffer | reward\ shaping | off-?\ ?policy
    | distillation | entropy\ (?:regulari|control|mask|bonus) | (?:length|overlong)\ (?:penal|filt)
    | \bgae\b | self-play | 算法 | 蒸馏 | 动态采样 | 重要性采样""",
    _FLAGS,
)
_PART_OF_TRAINING = re.compile(
    r"\b(?:loss(?:es)?|trainer|objective|estimator|advantages?|recipe|baseline|reward|rl)\b", _FLAGS
)
_PLUMBING = re.compile(
    r"""\b(?:q?lora|peft|vllm|sglang|megatron|fsdp2?|deepspeed|liger|ray|npu|ascend|rocm|amd|tpu
      |gpus?|fp8|bf16|docker|ci|tests?|docs?|documentation|tutorial|guide|notes?|examples?|scripts?
      |configs?|notebook|data(?:sets?)?|benchmarks?|eval\w*|metrics?|logging|monitor\w*|hooks?
      |wandb|checkpoint\w*|resum\w+|kernels?|optimizer|parallel\w*|packing|padding|offload\w*
      |multi-?\ ?(?:node|turn|modal|gpu)|vlms?|vision|video|audio|tools?|models?|moes?|backend
      |arg(?:ument)?s?|param(?:eter)?s?|callbacks?|links?|citation|news|blog|env(?:ironment)?s?)\b
    | qwen | llama | deepseek | gemma | mistral | \bglm | gpt | internvl | nemotron | kimi
    | 模型 | 脚本 | 文档 | 多模态 | 多轮 | 多机 | 数据 | 昇腾 | 示例""",
    _FLAGS,
)
_REQUEST = re.compile(
    r"""\b(?:plans?|planned|planning|roadmap|consider\w*|interest\w*|possible|like|love|want|happy
      |willing|great|nice|propose|suggest\w*|request\w*)\b[^.?\n]{0,40}
      \b(?:add|support|implement|integrat|includ|contribut|merg|submit|upstream|releas)
    | \b(?:could|can|will|would|does|is|are)\b[^?\n]{0,80}
      \b(?:added|supported|implemented|integrated|released|published|planned|roadmap|get\ an?)\b
    | \b(?:could|can|will|would|please)\ (?:you\ |we\ |\w+\ )?(?:add|support|implement|accept)
    | ^(?:this\ (?:pr|pull\ request)\ )?(?:add|implement|introduce|propose|contribute|request)s?\b
    | (?:is\ there|are\ there)\ (?:a|any)\ (?:pr|plan)
    | (?:希望|能否|是否|计划|考虑|可以|建议|会)[^。\n]{0,20}(?:支持|加入|引入|集成|实现|开源)""",
    _FLAGS | re.MULTILINE,
)
_HOW_TO = re.compile(r"^\W*how\ (?:to|do|can|is|does|should)\b|如何|怎么|怎样", _FLAGS)


@dataclass(frozen=True, slots=True)
class Names:
    """The words in some text that name a method: those that the framework lacked, and had."""

    lacked: tuple[str, ...] = ()
    had: tuple[str, ...] = ()


def is_proposal(
    thread: Thread, title: Title, body: str, cites_paper: bool, names_in: Callable[[str], Names]
) -> bool:
    """`cites_paper` says that the post cites a paper whose method the framework may lack."""
    if title.upkeep:
        return False
    requested = title.asks or _is_labelled_a_request(thread) or bool(_REQUEST.search(body[:600]))
    if not (requested or thread.is_pull or cites_paper):
        return False
    names = names_in(title.wish)
    rest = title.wish
    for name in (*names.lacked, *names.had):
        rest = re.sub(r"[\W_]+".join(map(re.escape, re.split(r"[\W_]+", name))), " ", rest)
    new = any(not _STAPLE.fullmatch(name) for name in names.lacked) or has_unknown_name(rest)
    old = bool(names.had or _STAPLE.search(title.wish))
    rest = _STAPLE.sub(" ", _SHAPED_LIKE_A_METHOD.sub(" ", rest))
    bare = not has_content(_PART_OF_TRAINING.sub("", _ALGORITHMIC.sub("", rest)).replace("+", ""))
    plumbing = bool(_PLUMBING.search(rest))

    if new:
        if not requested:
            # A title that is only a name, or a paper's title, offers it.
            return bare or (cites_paper and bool(re.match(r"\s*[:：(]", rest)))
        if _HOW_TO.search(thread.title) and not title.asks:
            return False
        if plumbing:
            return cites_paper and bool(_PART_OF_TRAINING.search(rest) or _ALGORITHMIC.search(rest))
        return title.asks or bare or cites_paper or not title.context
    if not requested or plumbing:
        return False
    if old and bare and not _ALGORITHMIC.search(rest.replace("算法", "").replace("algorithm", "")):
        return _asks_for_a_staple(thread, title, names)
    if _ALGORITHMIC.search(rest) or _ALGORITHMIC.search(title.context):
        in_context = not _ALGORITHMIC.search(rest)
        return not in_context or bool(cites_paper or _PART_OF_TRAINING.search(rest))
    return cites_paper and not old and _is_about_rl(f"{thread.title} {body}")


def may_name_a_method(text: str) -> bool:
    return bool(_SHAPED_LIKE_A_METHOD.search(text) or _ALGORITHMIC.search(text))


def is_staple(name: str) -> bool:
    return bool(_STAPLE.fullmatch(name))


def _asks_for_a_staple(thread: Thread, title: Title, names: Names) -> bool:
    """ "Support GRPO" asks for the method, while "Support GRPO on NPU" asks for something else."""
    if thread.is_pull and names.had:
        return False
    return (title.asks or not names.had) and not (
        _PLUMBING.search(title.context) or _HOW_TO.search(thread.title)
    )


def has_unknown_name(text: str) -> bool:
    return any(not is_staple(name) for name in _SHAPED_LIKE_A_METHOD.findall(text))


def _is_labelled_a_request(thread: Thread) -> bool:
    return any(re.search("enhancement|feature", label, re.IGNORECASE) for label in thread.labels)


def _is_about_rl(text: str) -> bool:
    return may_name_a_method(text) or bool(re.search(r"(?i)\brl\b|reinforcement|advantage", text))
