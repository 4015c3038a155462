"""The methods whose code a thread says is wrong, differs from its paper, or crashes."""

import re
from collections.abc import Callable, Iterable

from uptake.domain.threads import Thread
from uptake.names.failures import symptoms

_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
# Most runs use these, so a thread that names one is seldom about it.
_HOSTS = frozenset({"grpo", "ppo", "dpo", "gae", "k3", "reinforce"})
_OPENING = 1500

_FAULT = r"""
      wrong | incorrect | mistake | erroneous | \bbuggy | \bflaw | \bfaulty | \bimproper | \bbroken
    | inconsisten | discrepanc | \bdeviat | contradict | \bmis(?:align|calculat|scal|weight|comput)
    | (?:differs?|different|differences?|diverges?|mismatch\w*|departs?|unlike|vs\.?)\b
      [^.\n]{0,50}\b(?:paper|formula|equation|original|definition|reference\ impl)
    | \bpaper\b[^.\n]{0,80}\b(?:but|whereas|while|however)\b[^.\n]{0,40}\b(?:code|implement)
    | \b(?:code|implementation)\b[^.\n]{0,80}\b(?:but|whereas|while)\b[^.\n]{0,30}\bpaper
    | (?:\bnot|n't|\bnever)\ (?:\w+\ ){0,2}(?:match|align|consistent|follow|correct|right\b|proper
      |faithful|equivalent|appl(?:y|ied)|respect|honou?r|tak\w+\ effect|normali[sz]ed|scaled
      |divided|masked|detached|clipped|propagated|forwarded|passed|account|same\ as)
    | \b(?:is|are|be|being)\ (?:\w+\ )?(?:not|never)\ (?:\w+\ )?(?:used|read|called|updated)\b
    | \bno\ effect | \bno-?op\b | \bignor(?:es|ed|ing)\b | \bsilently | \btwice\b | double[ -]count
    | \b(?:inverted|flipped|swapped|reversed|off[ -]by[ -]one)\b
    | 有误 | 不对 | 不正确 | 不一致 | 不符 | 对不上 | [算写用弄搞]错 | [写弄搞]反 | 有出入
    | (?:计算|实现|逻辑|公式|代码|归一化)[^。\n]{0,8}(?:错误|有错|有问题|存在问题|有点问题|bug)
    | (?:[不未没]有?(?:生效|起作用|被?(?:使用|用到))) | 无效 | 失效 | 重复(?:计算|缩放) | 被忽略
    | (?:论文|原文|公式)[^。\n]{0,20}(?:不同|不一样|差异|区别)"""
_ALLEGES = re.compile(
    _FAULT
    + r"""| \b(?:a|this|potential|possible|two|the)\ bugs?\b | \bshould(?:n't|\ not)?\ (?:it\ )?be\b
    | error\ in\ the\ (?:impl|code|calc|comput|formula) | \bproblematic
    | 应该(?:是|为|用|改|除) | (?:是|有|个)\ ?bug""",
    _FLAGS,
)
_TITLE_ALLEGES = re.compile(
    r"""\bbugs?\b | \bmissing\b | \bunused | \bshould | instead\ of | \bmismatch | \bbiased
    | (?:\bnot|n't)\ (?:\w+\ )?(?:work|used|us(?:e|ing)\b|includ|exclud|handl|mask|scal|normali)
    | \b(?:issues?|problems?|errors?)\ (?:with|in)\b | \b(?:drops?|skips?|leaks?|omits?|breaks?)\b
    | \b(?:always|still|even\ (?:when|if|with))\b | 错误 | 缺少 | 缺失 | 遗漏 | 漏了 | 没有""",
    _FLAGS,
)
_MENDS = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|corrects?|correctly|repair)\b|修复|修正",
    _FLAGS,
)
_CRASHES = re.compile(
    r"""crash | error\b | exception | \bfail | \braises?\b | \bthrows?\b | \bhang | deadlock
    | \bassert | by\ zero | (?:can't|cannot|unable\ to)\ | 报错 | 出错 | 卡住 | 卡死 | 无法""",
    _FLAGS,
)
_MATHS = re.compile(
    r"""(?<![a-z])(?:loss(?:es)?|adv(?:antages?)?|kl|clip\w*|ratios?|baseline|returns|gae|entropy
      |log[ _-]?p(?:rob\w*|s)?|std|mask(?:s|ed|ing)?|gradients?(?![ _]checkp)|objective|estimator
      |formula|equation|denominator|logits_to_keep|temperature|scale_rewards)(?![a-z])
    | normali[sz] | whiten | aggregat | importance | penalty
    | (?:reward|value)s?\ (?:scal|comput|calc)
    | 损失 | 优势 | 归一化 | 散度 | 裁剪 | 梯度 | 公式 | 熵 | 重要性""",
    _FLAGS,
)
_IMPLEMENTATION = re.compile(r"implement|\bimpl\b|\bpaper|algorithm|实现|论文|算法", _FLAGS)
_NOT_THE_METHOD = re.compile(
    r"""(?<![a-z])(?:docs?|docstrings?|documentation|readme|typos?|comments?|links?|ci|tests?|e2e
      |lint\w*|examples?|scripts?|notebook|tutorial|datasets?|metrics?|logging|logged|logger|wandb
      |warnings?|messages?|hints?|annotations?|chore|refactor|revert|nightly|reproduc\w+|slow\w*
      |oom|memory|nccl|install\w*|docker|timeout|checkpoints?|ckpt|resum\w+|sav(?:e|ing)|paths?
      |deprecat\w+|mem|log_(?!p)\w+)
      (?![a-z])
    | 文档 | 脚本 | 数据集 | 日志 | 显存 | 内存 | 安装 | 复现 | 保存 | 速度""",
    _FLAGS,
)
_SURROUNDINGS = re.compile(
    r"""vllm | sglang | \bray\b | \bnpu | ascend | rocm | deepspeed | zero-?3 | lora | peft | qwen
    | llama | gemma | \bvlm?s?\b | multi-?\ ?(?:node|modal) | import | 多机 | 多模态 | 昇腾""",
    _FLAGS,
)
_WISHES = re.compile(
    r"""^\W*(?:\[[^\]]*\]\s*)*(?:feat|add|support|introduc|implements?\b|enabl|allow|how\b|remov)
    | \[(?:feat|rfc|proposal) | feature\ request | 支持 | 如何 | 怎么""",
    _FLAGS,
)
_BUG_TAG = re.compile(r"[\[【]\s*bug\s*[\]】]|^bug(?:\([^()]*\))?:", _FLAGS)
# Topics, data sets and comparisons, which only sound like faults and methods.
_BESIDE_THE_POINT = re.compile(
    r"""(?:inference|rollout|train(?:ing)?|policy)[ -]mismatch | 训推不一致
    | dapo[_\ -]?(?:math|17k)
    | \b[a-z]{2,4}po-(?:qwen|llama|deepseek|gemma)[\w.-]*
    | \b(?:unlike|(?:consistent|inconsistent|compared?|fine|normal)\ (?:with|to)|as\ in)
      \ `?(?-i:[A-Z]{3})[\w+-]*""",
    _FLAGS,
)
_BESIDE_A_HOST = re.compile(
    r"""\b(?:gr|p|d)po(?:trainer)?`?(?:\ ?/\ ?|,\ |\ and\ )`?(?-i:[A-Z]{3})
    | (?-i:[A-Z]{3})\w*`?(?:\ ?/\ ?|,\ |\ and\ )`?(?:gr|p|d)po(?:trainer)?\b""",
    _FLAGS,
)
_SENTENCE_END = re.compile(r"\n|(?<=[.?!]) |(?<=[。？！])")
_LAST_FRAME = re.compile(r'File "[^"\n]{1,300}", line \d+, in (\w+)')
_OUT_OF_MEMORY = re.compile(r"out\ of\ memory|OutOfMemory", _FLAGS)

NamedIn = Callable[[str], list[str]]


def bugs_in(thread: Thread, body: str, named_in: NamedIn) -> tuple[str, ...]:
    """`body` is prose, so a pasted config names nothing. `named_in` gives the slugs in a text."""
    title = _BESIDE_THE_POINT.sub(" ", thread.title.replace("’", "'"))
    claim = _BUG_TAG.sub(" ", title)
    mends = bool(_MENDS.search(claim))
    if _NOT_THE_METHOD.search(claim) or (_WISHES.search(claim) and not mends):
        return ()
    is_maths, is_tagged = bool(_MATHS.search(claim)), claim != title or _has_bug_label(thread)
    is_about_code = is_maths or bool(_IMPLEMENTATION.search(claim))
    alleges, crashes = mends or bool(_ALLEGES.search(claim)), False
    # A run that learns badly is a failure report, unless its author blames the code.
    if not (thread.is_pull or symptoms(claim)):
        alleges = alleges or bool(_TITLE_ALLEGES.search(claim)) or (is_tagged and is_about_code)
        crashes = bool(_CRASHES.search(claim))
    if thread.is_pull and not (alleges or is_about_code):
        return ()
    named = named_in(title)
    # What is said of "GRPO and RLOO" is of the trainer that they share.
    own = () if _BESIDE_A_HOST.search(title) else _without_hosts(named)
    if own and (alleges or crashes) and (is_maths or mends or not _SURROUNDINGS.search(claim)):
        return own
    if not (named or is_maths or (crashes and not thread.is_pull)):
        return ()

    opening = _BESIDE_THE_POINT.sub(" ", body[:_OPENING].replace("’", "'"))
    sentences = [line for line in _SENTENCE_END.split(opening) if line.count("=") < 3]
    complaints = [sentence for sentence in sentences if _ALLEGES.search(sentence)]
    if crashes and not (is_maths or thread.is_pull):
        return _crashed_in(thread.body, named_in)
    if not is_about_code:
        complaints = [sentence for sentence in complaints if own or _blames_the_code(sentence)]
        if _SURROUNDINGS.search(claim) or not complaints or not (own or alleges):
            return ()
    elif not (complaints or alleges or crashes):
        return ()
    if own:
        return own
    blamed = named_in("\n".join(complaints))
    if named:
        return _without_hosts(blamed)[:2] or tuple(named)
    blamed = blamed or named_in("\n".join(sentences[:3]))
    return _without_hosts(blamed)[:3] or tuple(blamed[:1])


def _blames_the_code(sentence: str) -> bool:
    return bool(_MATHS.search(sentence) or re.search(r"(?i)\bcode\b|implement|代码|实现", sentence))


def _crashed_in(post: str, named_in: NamedIn) -> tuple[str, ...]:
    """A traceback that ends in a method's own function."""
    frames = _LAST_FRAME.findall(post)
    if not frames or _OUT_OF_MEMORY.search(post):
        return ()
    return tuple(named_in(frames[-1])) if _MATHS.search(frames[-1]) else ()


def _has_bug_label(thread: Thread) -> bool:
    return any(re.search(r"(?i)(?<!not a )\bbug\b", label) for label in thread.labels)


def _without_hosts(slugs: Iterable[str]) -> tuple[str, ...]:
    return tuple(slug for slug in slugs if slug not in _HOSTS)
