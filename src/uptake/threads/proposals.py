"""Tell a request for a method from a question, a bug report or a passing citation."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto

from uptake.domain.threads import Thread
from uptake.threads.titles import Title, has_content

_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
# What every framework starts from, so that naming one rarely asks for it.
_STAPLE = re.compile(r"\b(?:ppo|grpo|dpo|reinforce(?!\+)|rlhf|rlvr)(?:_?trainer)?\b", _FLAGS)
# A method is often proposed before we have its paper, or has none.
_SHAPED_LIKE_A_METHOD = re.compile(
    r"""\b(?!(?i:\w*repo|(?:ray|async|base|megatron|main_)(?:p|gr|d)po|
      typo|tempo|expo|topo|hypo|async-?rl)\b)
    (?: (?i:[a-z0-9][\w-]{0,12}po)(?:Trainer)? | [A-Z][A-Za-z]{2,}-?RL | (?i:[a-z]{5,}\+\+) )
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
    r"""\b(?:loss(?:es)?|trainer|objective|estimators?|advantages?|recipe|baselines?|algorithms?|algo)\b
    | 算法""",
    _FLAGS,
)
_PLUMBING = re.compile(
    r"""\b(?:q?lora|peft|vllm|sglang|megatron|fsdp2?|deepspeed|liger|ray|npu|ascend|rocm|amd|tpu
      |gpus?|xpu|fp8|bf16|docker|ci|tests?|docs?|documentation|tutorial|guide|notes?|examples?|scripts?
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
    | \b(?:love|great|nice|useful|good|helpful)\ to\ (?:have|see)\b
    | \b(?:could|can|will|would|does|is|are)\b[^?\n]{0,80}
      \b(?:added|supported|implemented|integrated|released|published|planned|roadmap|get\ an?)\b
    | \b(?:could|can|will|would|please)\ (?:you\ |we\ |\w+\ )?(?:add|support|implement|accept)
    | ^(?:this\ (?:pr|pull\ request)\ )?(?:add|implement|introduce|propose|contribute|request)s?\b
    | (?:is\ there|are\ there)\ (?:a|any)\ (?:pr|plan)
    | (?:希望|能否|是否|计划|考虑|可以|建议|会)[^。\n]{0,20}(?:支持|加入|引入|集成|实现|开源)""",
    _FLAGS | re.MULTILINE,
)
_FEATURE_TEMPLATE = re.compile(
    r"""^(?:\#+\ |\*\*)\W*(?:feature\ (?:request|description)|is\ your\ feature\ request
      |describe\ the\ (?:feature|solution)|the\ feature,|proposed\ feature|method\ description
      |功能(?:请求|描述)|需求描述)""",
    _FLAGS | re.MULTILINE,
)
_HOW_TO = re.compile(r"^\W*how\ (?:to|do|can|is|does|should)\b|如何|怎么|怎样", _FLAGS)


@dataclass(frozen=True, slots=True)
class MethodNaming:
    """The words in some text that name a method: those that the framework lacked, and had."""

    lacked: tuple[str, ...] = ()
    had: tuple[str, ...] = ()


class Request(Enum):
    """What a proposal asks for."""

    THE_TITLES_METHOD = auto()
    # "Add a replay buffer to GRPO" names its host, and the post may name the method.
    SOMETHING_ELSE = auto()


def find_request(
    thread: Thread,
    title: Title,
    body: str,
    cites_paper: bool,
    names_in: Callable[[str], MethodNaming],
) -> Request | None:
    """`cites_paper` says that the post cites a paper whose method the framework may lack."""
    if title.upkeep:
        return None
    asked_in_body = _REQUEST.search(body[:600])
    in_template = not thread.is_pull and bool(_FEATURE_TEMPLATE.search(thread.body[:2000]))
    requested = title.asks or bool(asked_in_body) or in_template or _is_labelled_a_request(thread)
    if not (requested or thread.is_pull or cites_paper):
        return None
    names = names_in(title.requested)
    rest = _without(title.requested, (*names.lacked, *names.had))
    is_new = _names_a_new_method(names, rest)
    is_old = bool(names.had or _STAPLE.search(title.requested))
    rest = _STAPLE.sub(" ", _SHAPED_LIKE_A_METHOD.sub(" ", rest))
    if is_new:
        wanted = _offers_it(thread, title, rest, requested, cites_paper)
        return Request.THE_TITLES_METHOD if wanted else None
    if not requested or _PLUMBING.search(rest):
        return None
    if is_old and not has_content(_PART_OF_TRAINING.sub("", rest)):
        return Request.THE_TITLES_METHOD if _asks_for_a_staple(thread, title, names) else None
    if _is_about_an_algorithm(title, rest, cites_paper):
        return Request.SOMETHING_ELSE
    if cites_paper and _is_about_rl(f"{thread.title} {body}") and (title.asks or not is_old):
        return Request.SOMETHING_ELSE
    if (asked_in_body or in_template) and not (thread.is_pull or _PLUMBING.search(title.context)):
        start, end = asked_in_body.span() if asked_in_body else (0, 120)
        passage = body[max(start - 80, 0) : end + 80]
        names = names_in(passage)
        if _names_a_new_method(names, _without(passage, names.had)):
            return Request.SOMETHING_ELSE
    return None


def _offers_it(thread: Thread, title: Title, rest: str, requested: bool, cites_paper: bool) -> bool:
    """Whether a new method in the title is its point. `rest` is what stands beside the name."""
    alone = not has_content(_PART_OF_TRAINING.sub("", _ALGORITHMIC.sub("", rest)))
    if not requested:
        # A title that is only a name, or a paper's title, offers it.
        introduces = thread.is_pull or bool(re.match(r"\s*[:：(]", rest))
        return alone or (cites_paper and introduces and not _PLUMBING.search(rest.split(":")[0]))
    if _HOW_TO.search(thread.title) and not title.asks:
        return False
    # Tests and docs that come with the method do not count against it.
    if _PLUMBING.search(re.split(r"[,(+:]|\band\b", rest)[0]):
        return speaks_of_method(rest) and (cites_paper or "recipe" not in rest.lower())
    return title.asks or alone or cites_paper or not title.context


def _is_about_an_algorithm(title: Title, rest: str, cites_paper: bool) -> bool:
    if _ALGORITHMIC.search(rest):
        return cites_paper or not _PLUMBING.search(title.context)
    return bool(_ALGORITHMIC.search(title.context) and _PART_OF_TRAINING.search(rest))


def _names_a_new_method(names: MethodNaming, rest: str) -> bool:
    return any(not is_staple(name) for name in names.lacked) or has_unknown_name(rest)


def _without(text: str, names: Iterable[str]) -> str:
    for name in names:
        parts = map(re.escape, re.findall(r"[^\W_]+\+*", name))
        text = re.sub(r"[\W_]*".join(parts), " ", text, flags=re.IGNORECASE)
    return text


def may_name_a_method(text: str) -> bool:
    return bool(_SHAPED_LIKE_A_METHOD.search(text) or _ALGORITHMIC.search(text))


def speaks_of_method(text: str) -> bool:
    return bool(_PART_OF_TRAINING.search(text) or _ALGORITHMIC.search(text))


def is_staple(name: str) -> bool:
    return bool(_STAPLE.fullmatch(name))


def _asks_for_a_staple(thread: Thread, title: Title, names: MethodNaming) -> bool:
    """ "Support GRPO" asks for the method, while "Support GRPO on NPU" asks for something else."""
    tags = thread.title.partition(title.requested)[0]
    if thread.is_pull and names.had and (title.context or _PLUMBING.search(tags)):
        return False
    narrowed = _PLUMBING.search(title.context) or len(title.context.split()) > 1
    return (title.asks or not names.had) and not (narrowed or _HOW_TO.search(thread.title))


def has_unknown_name(text: str) -> bool:
    return any(not is_staple(name) for name in _SHAPED_LIKE_A_METHOD.findall(text))


def _is_labelled_a_request(thread: Thread) -> bool:
    return any(re.search("enhancement|feature", label, re.IGNORECASE) for label in thread.labels)


def _is_about_rl(text: str) -> bool:
    return may_name_a_method(text) or bool(re.search(r"(?i)\brl\b|reinforcement|advantage", text))
