"""Tell a sentence that demands something of a contribution from one that only speaks of it."""

import re
from collections.abc import Iterator

from uptake.contributing.sentences import Sentence
from uptake.domain.rules import Strength, Topic

_FLAGS = re.IGNORECASE | re.VERBOSE
_FEW_WORDS = r"(?:[\w/`'-]+,?\s+){0,5}?"
_ISSUE = rf"\b(?:open|submit|file|create|raise|start)\s+{_FEW_WORDS}(?:issue|rfc|discussion)\b"
_DOCS = r"(?:docs|documentation|doc-?strings/documentation)\b(?![/`])"
_TOPICS = {
    topic: re.compile(pattern, _FLAGS)
    for topic, pattern in {
        Topic.ISSUE_FIRST: rf"""\bfirst,?\s{_ISSUE} | ^before\b.{{0,80}}{_ISSUE}
            | {_ISSUE}.{{0,100}}\b(?:first|before|beforehand)\b
            | (?:discussed|approved)\s(?:via|in|through)\s{_FEW_WORDS}issue
            | (?:PRs?|pull\ requests?)\s(?:should|must)\s
                {_FEW_WORDS}(?:to|an)\s{_FEW_WORDS}issue""",
        Topic.TESTS: rf"""\b(?:add|added|write|writing|include|needs?|requires?|provide
                |accompanied\sby|protected\sby|covered\sby)\s+{_FEW_WORDS}
                test(?:s\b(?![/`]|\s(?:as|using|ran|run)\b)|\(s\)|\scases?\b)
            | \btests\s(?:are\s|were\s)?(?:added|required)\b | \bwith\stests\sor\b""",
        Topic.RESULTS: rf"""\b(?:show|provide|include|paste|attach|report|share|post)\s+{_FEW_WORDS}
                (?:results?|curves?|benchmarks)\b
            | \bwith\s(?:clear\s)?benchmarks\b | \btest\sfor\sconvergence\b""",
        Topic.DOCS: rf"""\b(?:add|added|update|updated|include|write|needs?|accompanied\sby)\s+
                (?:[\w/'-]+,?\s+){{0,6}}?{_DOCS}
            | \b{_DOCS}\s(?:is\s|are\s)?(?:updated|required)\b
            | \b(?:are|be)\s(?:\w+\s)?documented\b
            | \badd\s{_FEW_WORDS}(?:sub)?section\sto\s`?\S+\.(?:md|rst)""",
        Topic.SIGN_OFF: r"""\b(?:must|require[sd]?|every|all|please)\b.{0,60}
                (?:sign(?:ed)?[- ]?off|\bDCO\b|certificate\sof\sorigin)
            | ^sign[- ]off\s(?:on\s)?your | \b(?:sign[- ]?off|DCO)\sis\srequired""",
        Topic.CLA: rf"""\b(?:sign|signed|accompanied\sby)\s+{_FEW_WORDS}
            (?:(?-i:CLA)\b|contributor\slicen[sc]e\sagreement)""",
        Topic.AI_POLICY: r"""\b(?:not|never|must)\b.{0,40}
                \b(?:AI|LLM|agent)[- ](?:generated|written)\s(?:PRs?|pull|contributions|code)
            | \b(?:AI|LLM|agent)[- ](?:generated\s|assisted\s)?(?:PRs?|work)\b
                .{0,12}\b(?:not|must)\b
            | \b(?:indicate|disclose|declare|state)\b.{0,40}\b(?-i:AI|LLM)\b""",
    }.items()
}
_DENIED = re.compile(
    r"\b(?:don['’]t|do\snot|never|no\sneed|not\s(?:need|have|required|necessary)|avoid|without)\b",
    _FLAGS,
)
_OTHER_WORK = re.compile(
    r"\bbugs?\b|\bnew\s(?:model|env|dataset)|\ba\smodel\b|\bvlm\b|\bcustom\smodel", _FLAGS
)
_ABOUT_METHODS = re.compile(r"algorithm|method|paper|feature|trainer|loss", _FLAGS)
_OFFERS = re.compile(
    r"\bwelcome|\byou\s(?:can|may)\b|^if\syou\sare\swriting|^when\supdating", _FLAGS
)
_REQUIRED = re.compile(r"\bmust\b|\brequire[sd]?\b|\bnot\s(?:allowed|be\saccepted|review)", _FLAGS)
_SUGGESTED = re.compile(
    r"""recommend|suggest|encourage|good\sidea|\bconsider\b
    | \b(?:if|where|when)\s(?:possible|needed|applicable|you\scan)""",
    _FLAGS,
)


def demands_in(sentence: Sentence) -> Iterator[tuple[Topic, Strength]]:
    if sentence.is_heading or _is_about_other_work(sentence):
        return
    text = sentence.text
    for topic, pattern in _TOPICS.items():
        if found := pattern.search(text):
            before = text[: found.start()]
            is_void = _DENIED.search(before[-40:]) or _OFFERS.search(before)
            if topic is Topic.AI_POLICY or not is_void:
                yield topic, _strength(text)


def is_about_methods(sentence: Sentence) -> bool:
    return bool(_ABOUT_METHODS.search(f"{sentence.lead} {sentence.text}"))


def _is_about_other_work(sentence: Sentence) -> bool:
    """What is asked of a bug report or a new model is not asked of a method."""
    context = " ".join([*sentence.headings[-2:], sentence.text])
    return bool(_OTHER_WORK.search(context)) and not is_about_methods(sentence)


def _strength(text: str) -> Strength:
    if _SUGGESTED.search(text):
        return Strength.SUGGESTED
    return Strength.REQUIRED if _REQUIRED.search(text) else Strength.ASKED
