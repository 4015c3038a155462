"""Tell a report of a run that learns badly from a crash, a question or a feature request."""

import re
from collections.abc import Iterable

from uptake.domain.threads import Thread
from uptake.names.failures import named_failures, symptoms
from uptake.threads.titles import Title, parse_title

_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
_PROGRAM_FAULT = re.compile(
    r"""\boom\b | out\ of\ memory | [a-z]error\b | exception | traceback | segmentation | segfault
    | \bhang(?:s|ing)?\b | \bfreez | deadlock | time\ ?out | \bnccl | install | \bimport
    | 报错 | 显存 | 内存 | 卡住 | 卡死 | 安装""",
    _FLAGS,
)
_ABOUT_THE_CODE = re.compile(
    r"""monitor | logging | \bmetrics?\ (?:for|to) | measurement | calculat | \bcomput | \bdocs?\b
    | documentation | roadmap | 计算""",
    _FLAGS,
)
_VAGUE_TROUBLE = re.compile(
    r"""crash | \bfail | abnormal | strange | weird | unexpected | problem | issue | doubt | \bhelp
    | \bwhy\b | \bbug\b | result | curve | reward | loss | entropy | length | \bkl\b | training
    | 问题 | 异常 | 崩 | 失败 | 为什么 | 训练 | 效果""",
    _FLAGS,
)
_ALARM = re.compile(r"abnormal|strange|weird|unexpected|\bnormal\b|异常|奇怪|正常|崩", _FLAGS)
_MOE = re.compile(r"\bmoe\b|mixture.of.experts", _FLAGS)
_INSTABILITIES = frozenset({"reward_collapse", "gradient_instability", "train_inference_mismatch"})
_EXPERIENCE = re.compile(r"\b(?:my|our|i|we)\b|我", _FLAGS)
_OWN_RUN = re.compile(r"\b(?:my|our)\b|\b(?:i|we)\ (?:see|saw|observ|notic|get|got)|我", _FLAGS)
_OTHER_TRAINING = re.compile(
    r"sft|pre-?train|fine-?tun|embedding|rerank|\binfer\b|deploy|quanti[sz]|\bawq|微调|预训练|量化|部署|推理",
    _FLAGS,
)
_RL = re.compile(
    r"[a-z]po\b|[a-z]po_?trainer|\brl|reward|rollout|reinforce|actor|奖励|强化", _FLAGS
)


def is_failure_report(thread: Thread, title: Title, body: str) -> bool:
    """The title decides where it can. A body counts only under a title that leaves room for it."""
    if thread.is_pull:
        return False
    in_title = symptoms(thread.title)
    if _ABOUT_THE_CODE.search(thread.title) and (title.asks or not in_title):
        return False
    if in_title:
        sure = any(sign.certain for sign in in_title)
        reported = sure or not (_PROGRAM_FAULT.search(thread.title) or title.asks)
    elif _PROGRAM_FAULT.search(thread.title):
        return False
    else:
        reported = _body_reports_one(thread, title, body)
    return reported and _is_about_rl(thread)


def reported_failures(title: str, body: str, follow_ups: Iterable[str]) -> list[str]:
    """Those of the opening post; where it names none, those of the opener's later comments."""
    found = named_failures(title)
    in_body = symptoms(body)
    found += [sign.failure for sign in in_body if sign.certain]
    found = found or [sign.failure for sign in in_body]
    found = found or [slug for text in follow_ups for slug in named_failures(text)]
    if _MOE.search(title) and not _INSTABILITIES.isdisjoint(found):
        found.append("moe_instability")
    return list(dict.fromkeys(found))


def may_be_told_later(thread: Thread) -> bool:
    """A title such as "Training crashes after 200 steps" can mean either kind of crash."""
    unclear = re.search(r"(?i)train.*(?:crash|fail|abnormal)|训练.*(?:崩|失败|异常)", thread.title)
    if not unclear or thread.is_pull or _PROGRAM_FAULT.search(thread.title):
        return False
    return not parse_title(thread.title).asks and "Traceback" not in thread.body


def _body_reports_one(thread: Thread, title: Title, body: str) -> bool:
    opening = body[:1200]
    if title.asks:
        # A request that explains a failure in general is no report of one.
        opening = "\n".join(filter(_OWN_RUN.search, re.split(r"\n|(?<=[.?!]) |(?<=。)", opening)))
    found = symptoms(opening)
    if any(sign.certain for sign in found):
        return bool(_VAGUE_TROUBLE.search(thread.title) or _EXPERIENCE.search(opening))
    several = len({sign.failure for sign in found}) > 1
    return bool(found and (_VAGUE_TROUBLE if several else _ALARM).search(thread.title))


def _is_about_rl(thread: Thread) -> bool:
    """Some frameworks also fine-tune and serve. The command in a code block tells which."""
    text = f"{thread.title} {' '.join(thread.labels)} {thread.body[:6000]}"
    return not _OTHER_TRAINING.search(text) or bool(_RL.search(text))
