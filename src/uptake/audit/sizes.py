"""The largest policy that a paper trains, as opposed to its judges, teachers and baselines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from uptake.audit.prose import own_passages, sentences
from uptake.domain.audit import Passage

_BILLIONS = {"m": 0.001, "b": 1, "t": 1000}
# `A3B` is the active part of a mixture of experts, and `8x7B` is its whole.
_SIZE = re.compile(
    r"(?<![\w.,$])(?:(?P<experts>\d{1,2})[x×])?(?P<number>\d{1,4}(?:\.\d{1,2})?)"
    r"(?:\s?(?P<unit>[BT])|(?P<small>b|M)|[ -](?P<word>[mb]illion|trillion))(?![^\W_])"
)
_PARAMETERS = re.compile(r"[\s(-]*(?:(?:\w+[ -]){0,2}param|total (?:and|with)\b)", re.IGNORECASE)
_ACTIVE = re.compile(r"[\s-]*(?:param\w+ )?(?:are )?activ", re.IGNORECASE)
_NOT_PARAMETERS = re.compile(
    r"[\s+-]*(?:(?!with|on|for|and|using|param|model)[\w-]+[ -]){0,3}"
    r"(?:tokens?|samples|examples|pairs|images|documents|words|dollars|users|steps|context)\b",
    re.IGNORECASE,
)
_NAMED = re.compile(r"(?:Qwen|Llama|SmolLM|Pythia|GPT|OPT|Gemma|LFM)[\w.-]*[ -]$", re.IGNORECASE)

# Each cue says what the sizes that come after it are, until the next cue.
_TRAINS = (
    r"\b(?:(?:post-?|re)?train(?:s|ed|ing)?|fine-?tun(?:e|es|ed|ing)|initiali[sz]\w+"
    r"|experiment(?:s|ed)?|backbones?|(?:base|policy|actor|student) (?:models?|LLMs?)"
    r"|appl(?:y|ied|ying)|start(?:s|ing)? (?:from|with)|buil[dt] (?:up)?on|based on"
    r"|scal(?:e|es|ed|ing)|siz(?:es)|ranging"
    r"|we (?:introduce|present|release|validate)|our(?= \d))\b"
)
_OTHER_ROLE = (
    r"judg(?:e|es|ing)|reward models?|verifiers?|teachers?|graders?|evaluators?|annotators?"
    r"|critics?|[PO]RMs?|baselines?|simulators?|embedding|retrievers?|frozen"
)
_COMPARES = (
    r"outperform\w*|surpass\w*|exceed\w*|beat\w*|rival\w*|match(?:es|ing)?|compar\w+|than|against"
    r"|off-the-shelf|relative to|gap|larger|and (?:use|employ)"
    r"|versus|vs|on par|competitive|superior|previous\w*|prior|existing|state-of-the-art|SOTA"
    r"|(?:generated|produced|labell?ed|annotated|scored|judged|verified|distilled) "
    r"(?:by|from|using|with)|prompt(?:ed|ing)?|query|future|leave|unable|cannot|could not|did not"
)
_CUE = re.compile(rf"(?P<trains>{_TRAINS})|\b(?:{_OTHER_ROLE}|{_COMPARES})\b", re.IGNORECASE)
# "We use X and Y as the judge": here the role comes after the sizes.
_ROLE_AFTER = re.compile(
    r"\b(?:as|is|are|for)\s(?:[\w-]+\s){0,3}?"
    rf"(?:(?P<trains>polic(?:y|ies)|backbones?|base (?:models?|LLMs?)|actor|student|starting point"
    rf"|initiali[sz]ation|(?:RL )?training(?! data))|{_OTHER_ROLE})\b"
    r"|\bto (?:judge|score|grade|verify|generate|annotate|label|filter|rewrite|synthesi[sz]e"
    r"|evaluate|assess|extract|simulate|check)\b",
    re.IGNORECASE,
)
_ROLE_NEXT = re.compile(rf"[\w-]*\s(?:[\w-]+\s)?(?:{_OTHER_ROLE})\b", re.IGNORECASE)
_OURS = re.compile(r"\b(?:we|our|ours|experiments?|experimental)\b", re.IGNORECASE)
_SETUP = re.compile(r"set-?up|setting|implementation|training|^abstract|/ models?\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PolicySize:
    billions: float
    anchor: str


def largest_policy(passages: Iterable[Passage]) -> PolicySize | None:
    found = (
        PolicySize(size, passage.anchor)
        for passage in own_passages(passages)
        if _SIZE.search(passage.text)
        for sentence in sentences(passage.text)
        if _OURS.search(sentence) or _SETUP.search(passage.headings)
        for size in _trained_sizes(sentence, passage.headings.lower() == "abstract")
    )
    return max(found, key=lambda size: size.billions, default=None)


def _trained_sizes(sentence: str, in_abstract: bool) -> Iterator[float]:
    for size in _SIZE.finditer(sentence):
        before, after = sentence[: size.start()], sentence[size.end() :]
        unit = (size["unit"] or size["small"] or size["word"])[0].lower()
        if _counts_parameters(size, unit, before, after) and _is_trained(
            before, after, in_abstract
        ):
            billions = float(size["number"]) * _BILLIONS[unit] * int(size["experts"] or 1)
            if billions:
                yield round(billions, 3)


def _counts_parameters(size: re.Match[str], unit: str, before: str, after: str) -> bool:
    if _ACTIVE.match(after):
        return False
    if _PARAMETERS.match(after):
        return True
    if _NOT_PARAMETERS.match(after) or re.search(r"(?:Fig\w*\.?|Table|Eq\w*\.?) ?\(?$", before):
        return False
    if size["unit"] == "B":
        return True
    # `Qwen2.5-7B-Instruct-1M` ends in the length of its context.
    name = _NAMED.search(before)
    return bool(name and not size["word"] and unit != "t" and not _SIZE.search(name[0]))


def _is_trained(before: str, after: str, in_abstract: bool) -> bool:
    """An abstract names few models but its own, so there a size needs no cue that it is trained."""
    if _ROLE_NEXT.match(after):
        return False
    cues = list(_CUE.finditer(before))
    role = _ROLE_AFTER.search(after)
    # A role belongs to this size unless another clause has begun before it.
    if role and not re.search(r";|\b(?:we|while|with|using|use)\b", after[: role.start()]):
        trained_already = cues and cues[-1]["trains"] and role[0].lower().startswith("to ")
        return bool(role["trains"] or trained_already)
    # "Models trained by others", in a comparison, are still theirs.
    start = max((match.start() for match in _OURS.finditer(before)), default=0)
    own = [cue for cue in cues if cue.start() >= start] or cues[-1:]
    if any(re.fullmatch(_COMPARES, cue[0], re.IGNORECASE) for cue in own):
        return bool(own[-1]["trains"]) and bool(re.search(r"\bon\s\S*$", before))
    return bool(own[-1]["trains"]) if own else in_abstract
