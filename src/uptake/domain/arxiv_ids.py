"""arXiv ids in the spellings that people use. An id here never has a version."""

import re

_MODERN = r"\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}"
_ARCHIVED = r"[a-z]{2,8}(?:-[a-z]{2,4})?(?:\.[a-z]{2})?/\d{7}"
_INTRODUCTION = r"""
    (?:arxiv|alphaxiv|ar5iv)\.org/(?:abs|pdf|html|overview|format|e-print)/
  | (?:huggingface|hf)\.co/papers/
  | papers\.cool/arxiv/
  | arxiv(?:\ preprint)?[\s:./_-]{0,3}
  | eprint\s*=\s*[{"]
"""
_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
_CITED = re.compile(rf"(?:{_INTRODUCTION})({_MODERN}|{_ARCHIVED})(?!\d)", _FLAGS)
_BARE = re.compile(rf"({_MODERN}|{_ARCHIVED})(?:v\d+)?(?:\.pdf)?", _FLAGS)


def parse_id(text: str) -> str | None:
    """The id that the whole of `text` stands for: bare, prefixed or a link."""
    text = text.strip().strip("<>[]()")
    found = _BARE.fullmatch(text) or (len(text.split()) <= 2 and _CITED.search(text))
    return _canonical(found[1]) if found else None


def cited_ids(text: str) -> list[str]:
    """The ids that running text cites by link or prefix, in order. A bare number is no citation."""
    return list(dict.fromkeys(_canonical(found) for found in _CITED.findall(text)))


def abstract_url(arxiv_id: str) -> str:
    return f"https://arxiv.org/abs/{arxiv_id}"


def _canonical(arxiv_id: str) -> str:
    # The subject class in `math.GT/0309136` is not part of the id.
    return re.sub(r"\.[a-z]{2}/", "/", arxiv_id.lower())
