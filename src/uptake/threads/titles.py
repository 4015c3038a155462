"""Take a title apart: its tags, whether it asks for something, and for what."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from uptake.domain.frameworks import Framework

_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
_TAG = re.compile(r"[\[【]([^\[\]【】]{1,50})[\]】]")
_COMMIT_TYPE = re.compile(
    r"""^\W*(feat(?:ure)?(?:\ request)?|fix(?:es)?|bug(?:fix)?|docs?|chore|refactor|tests?|ci|perf
    |build|style|revert|cp|exp|rfc|proposal|request|question|query|wip|draft)
    (?:\([^()]*\))?!?\s*[:：/]""",
    _FLAGS,
)
_UPKEEP_TAG = re.compile(
    r"fix|bug|^docs?$|documentation|chore|refactor|^tests?$|^ci$|perf|build|style|revert|^(?:cp|exp)$",
    re.IGNORECASE,
)
_ASKING_TAG = re.compile(r"feat|rfc|proposal|request|enhancement|^new\b|需求|功能", re.IGNORECASE)
_UPKEEP = re.compile(
    r"""^\W*(?:fix|hotfix|remov|delet|drop\b|deprecat|revert|refactor|renam|mov(?:e|ing)\b|migrat
      |updat|upgrad|bump|clean|improv|optimi[sz]e\b|simplif|correct\b|document|make\b|use\b|align
      |log\b|test|speed|reduc|avoid|prevent|handl|switch\b|chang|replac|promot|graduat
      |unif|vectori|disabl|why\b)
    | \.(?:mdx?|rst)\b | \bto\ (?:\w+\ )?(?:docs|documentation|tutorials?)\b(?!\ and\ )
    | \bfix(?:es)?\s*$ | readme | awesome | ablation
    | \btypos?\b | \bbugs?\b | error\b | \bfail(?:s|ed|ure)?\b | \bwrong\b
    | incorrect | \bbroken\b | \bcrash | \boom\b | reproduc | (?:not|n't)\ work | paper\ index
    | (?:question|doubt|confusion)s?\ (?:about|on|regarding)\ (?:the\ )?(?:\S+\ )?implementation
    | implementation\ (?:of\ \S+\ )?(?:differs|is|seems|details?|question)
    | 报错 | 修复 | 错误 | 复现 | 疑问 | 失败""",
    _FLAGS,
)
_ASKS = re.compile(
    r"""\b(?:add(?:s|ed|ing|ition)?|support(?:s|ed|ing)?|implement(?:s|ed|ing|ations?)?|impl
      |integrat(?:e|es|ing|ion)|introduc(?:e|es|ing)|incorporat(?:e|ing)|includ(?:e|ing)
      |contribut(?:e|ing|ion)|propos(?:e|al|ing)|request|merge|enable|plan(?:s|ned)?|roadmap
      |(?:new|novel)(?=\ (?:\w+\ )?(?:algorithm|method|trainer|loss|recipe))
      |port(?:ing)?|bring(?:ing)?|open[- ]?sourc(?:e|ed|ing))\b
    | 支持|引入|加入|添加|新增|增加|实现|集成|合入|接入|开源""",
    _FLAGS,
)
_WITH_ITS_DOCS = re.compile(
    r"""(?:(?:,|\ and|\ \+|\ &|\ with)\ (?:add\ )?(?:\w+\ )?
      (?:docs|documentation|tests?|examples?))+\s*$""",
    _FLAGS,
)
_CONTEXT = re.compile(
    r"""\s(?:\(?w/|to|in|into|for|with|on|as|of|from|by|using|via|under|during|when|like|which|that
      |based\ on|instead|over|vs\.?)\s""",
    _FLAGS,
)
_FILLER = re.compile(
    r"""\b(?:a|an|the|this|it|new|novel|init|initial|first-class|full|basic|optional|native|experimental|official|more
      |other|any|and|or|be|is|are|will|when|you|we|there|have|do|does|can|please|now|yet|option
      |descriptions?|feature|future|codes?|rl|training|recipes?|methods?|paper)\b
    | 是否|可以|能否|请问|考虑|计划|希望|什么时候|一下|未来|后续|训练|方法|[会有吗么呢的了对]""",
    _FLAGS,
)


@dataclass(frozen=True, slots=True)
class Title:
    """In "[algo] feat: add GFPO to GRPOTrainer", `requested` is "GFPO" and `context` "GRPOTrainer".

    It is `upkeep` where it fixes, removes, documents or complains.
    """

    asks: bool
    upkeep: bool
    requested: str
    context: str


def framework_names(frameworks: Iterable[Framework]) -> re.Pattern[str]:
    """In a title, a framework's name says where and not what, though some look like methods."""
    names = {name for framework in frameworks for name in (framework.short_name, framework.title)}
    spellings = ("[- ]?".join(map(re.escape, re.split("[- ]", name))) for name in sorted(names))
    return re.compile(rf" ?\b(?:{'|'.join(spellings) or '(?!)'})\b", re.IGNORECASE | re.ASCII)


def parse_title(title: str) -> Title:
    tags = [tag.strip() for found in _TAG.findall(title) for tag in found.split(",")]
    text = re.sub("[{}]", "", _TAG.sub(" ", title)).strip()
    kind = _COMMIT_TYPE.match(text)
    if kind:
        tags, text = [kind[1]], text[kind.end() :]
    # In "Add X + improve Y", the first part is the point.
    first = re.split(r" [+&] |; |,? and (?=(?:improv|fix|updat|refactor|clean))", text)[0]
    text = first if _ASKS.match(first.strip()) and _UPKEEP.search(text) else text
    text = _WITH_ITS_DOCS.sub("", text)
    tagged_ask = any(map(_ASKING_TAG.search, tags))
    tagged_upkeep = not tagged_ask and any(map(_UPKEEP_TAG.search, tags))
    ask = _ASKS.search(text)
    # What is asked for follows the verb, unless nothing does: "GSPO implementation".
    pieces = _CONTEXT.split(f" {text[ask.end() if ask else 0 :]} ")
    pieces = [piece for piece in pieces if has_content(piece)]
    if ask and (not pieces or _names_its_object_first(text, ask)):
        pieces = [*filter(has_content, _CONTEXT.split(f" {text[: ask.start()]} ")), *pieces]
    requested, *context = pieces or [" ".join(_TAG.findall(title))]
    upkeep = tagged_upkeep or bool(_UPKEEP.search(text))
    return Title(tagged_ask or bool(ask), upkeep, requested.strip(), " ".join(context).strip())


def has_content(text: str) -> bool:
    """Whether anything is left without the words that every request has."""
    return bool(re.search(r"\w", _FILLER.sub("", _ASKS.sub("", text))))


def _names_its_object_first(text: str, ask: re.Match[str]) -> bool:
    """As in "LoRA support for PPO" and "Will R3 be supported? Others have it"."""
    if ask[0].lower().endswith("ed") and re.match(r"\s*[?？]", text[ask.end() :]):
        return True
    noun = ask[0].lower() in {"support", "implementation", "integration"}
    return noun and bool(re.match(r" (?:for|in|to|into|on|with|using|\()", text[ask.end() :]))
