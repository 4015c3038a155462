"""A paper's traits, from a reviewed file, else its full text, else its abstract."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from uptake.audit.prose import own_passages, sentences
from uptake.audit.sizes import largest_policy
from uptake.domain.audit import Basis, FullText, Passage, ReviewedTraits, TextReading, Traits
from uptake.domain.papers import Paper

# Raise it when the same text would be read differently: stored texts are then read again.
READER_VERSION = 1

_CODE_HOST = re.compile(r"(?:github\.com|gitlab\.com|gitee\.com|4open\.science)/\S", re.IGNORECASE)
_CODE = re.compile(r"\b(?:codes?|codebase|implementation|repository|github)\b", re.IGNORECASE)
_OFFERED = re.compile(r"available|releas|open[- ]?sourc|found at|provided|code\s?:", re.IGNORECASE)
_PROMISED = re.compile(r"\b(?:will|soon|upon|plan to)\b", re.IGNORECASE)
_OWN_CODE = re.compile(r"\b(?:we|our|source code)\b|^(?:the |all )?code", re.IGNORECASE)
_BORROWED = re.compile(r"\b(?:based on|built? (?:up)?on|we (?:use|adopt|follow)|their)\b", re.I)
# The names under which a company's teams sign.
_SIGNATURES = {
    "Alibaba": r"Qwen Team|Tongyi|Taobao|DAMO Academy",
    "Allen Institute for AI": r"Allen Institute for Artificial|Ai2|allenai",
    "Ant Group": r"Ant Research|Inclusion ?AI|Ling Team|Alipay",
    "ByteDance": r"TikTok|Douyin",
    "Zhipu": r"Z\.ai|ZhipuAI|GLM(?:-[\w.]+)? Team",
}
_INSTITUTION = re.compile(
    r"univ|institut|college|school|academy|\blabs?\b|laborator|research|department|\bteam\b|\binc\b"
    r"|\bcorp|\bltd\b|\bgroup\b|affiliation|@[\w-]+\.|\b(?-i:AI|MIT|CMU|UC\w*|KAIST|ETH|EPFL)\b"
    r"|google|deepmind|microsoft|\bmeta\b|amazon|apple|tencent|huawei|baidu|meituan|kuaishou",
    re.IGNORECASE,
)


def read_full_text(text: FullText) -> TextReading:
    size = largest_policy(text.passages)
    own = [passage.text for passage in own_passages(text.passages)]
    opening = [p.text for p in text.passages if p.headings.lower() in ("", "abstract")]
    offers = _code_offers(own)
    released = None
    if any(offers) or _links_code([text.front_matter, *opening]):
        released = True
    elif text.is_whole and not offers:
        released = False
    return TextReading(
        size.billions if size else None, size.anchor if size else None, released, text.front_matter
    )


def paper_traits(
    paper: Paper,
    reading: TextReading | None,
    reviewed: ReviewedTraits | None,
    companies: Collection[str],
) -> Traits:
    """`companies` are those that maintain the frameworks."""
    traits = _from_abstract(paper)
    # A team that signs as its company shows in the list of authors, but no other affiliation does.
    traits = replace(traits, companies=_named(paper.authors, companies) or None)
    if reading:
        traits = _with_reading(traits, reading, companies)
    return _with_review(traits, reviewed, companies) if reviewed else traits


def _from_abstract(paper: Paper) -> Traits:
    traits = Traits(paper.arxiv_id)
    if size := largest_policy([Passage("Abstract", "", paper.abstract)]):
        traits = replace(traits, largest_policy_b=size.billions, size_basis=Basis.ABSTRACT)
    if _links_code([paper.abstract, paper.comments or ""]):
        traits = replace(traits, code_released=True, code_basis=Basis.ABSTRACT)
    return traits


def _with_reading(traits: Traits, reading: TextReading, companies: Collection[str]) -> Traits:
    if reading.largest_policy_b and reading.largest_policy_b >= (traits.largest_policy_b or 0):
        size, anchor = reading.largest_policy_b, reading.size_anchor
        traits = replace(
            traits, largest_policy_b=size, size_anchor=anchor, size_basis=Basis.FULL_TEXT
        )
    if (released := traits.code_released or reading.code_released) is not None:
        traits = replace(traits, code_released=released, code_basis=Basis.FULL_TEXT)
    # A link to a model or a repository says where a thing is kept, not who wrote the paper.
    signed = re.sub(
        r"(?:https?://|\b(?:github\.com|huggingface\.co)/)\S+", " ", reading.front_matter
    )
    signed = re.sub(
        r"(?i)hugging ?face(?=\s*(?::|models?\b|collection|datasets?\b|\s\s))", "", signed
    )
    named = tuple(sorted({*_named(signed, companies), *(traits.companies or ())}))
    return replace(traits, companies=named) if named or _INSTITUTION.search(signed) else traits


def _with_review(traits: Traits, reviewed: ReviewedTraits, companies: Collection[str]) -> Traits:
    traits = replace(traits, change_type=reviewed.change_type, credit=reviewed.credit)
    if size := reviewed.largest_policy_b:
        traits = replace(traits, largest_policy_b=size, size_basis=Basis.IMPORTED, size_anchor=None)
    if reviewed.code_released is not None:
        traits = replace(traits, code_released=reviewed.code_released, code_basis=Basis.IMPORTED)
    if reviewed.affiliations:
        traits = replace(traits, companies=_named(reviewed.affiliations, companies))
    return traits


def _links_code(texts: Iterable[str]) -> bool:
    return any(
        _CODE_HOST.search(sentence) and not _PROMISED.search(sentence)
        for text in texts
        if _CODE_HOST.search(text)
        for sentence in sentences(text)
    )


def _code_offers(texts: Iterable[str]) -> list[bool]:
    """For each sentence that offers the paper's code, whether it links to code that is there."""
    return [
        bool(_CODE_HOST.search(sentence)) and not _PROMISED.search(sentence)
        for text in texts
        if _CODE.search(text)
        for sentence in sentences(text)
        if _CODE.search(sentence) and _OFFERED.search(sentence) and not _BORROWED.search(sentence)
        if _OWN_CODE.search(sentence)
    ]


def _named(text: str, companies: Collection[str]) -> tuple[str, ...]:
    def pattern(company: str) -> str:
        spellings = [re.escape(company).replace(r"\ ", " ?"), _SIGNATURES.get(company)]
        return rf"(?<![a-z])(?:{'|'.join(filter(None, spellings))})(?![a-z])"

    return tuple(
        sorted(company for company in companies if re.search(pattern(company), text, re.I))
    )
