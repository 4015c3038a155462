"""Bring HTML, Markdown and BibTeX down to the words and arXiv ids that a reader would see."""

import html
import re
from urllib.parse import unquote

from uptake.domain.arxiv_ids import cited_ids

_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|svg)\b.*?(?:</\1\s*+>|\Z)", re.I | re.S)
_IS_HTML = re.compile(r"</[a-z][a-z0-9]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?([a-z][a-z0-9-]*+)(?=[\s/>])[^<>]*+>", re.IGNORECASE)
_INLINE = {"b", "i", "em", "strong", "span", "code", "mark", "u", "sub", "wbr"}
_LINK = re.compile(r"https?://[^\s<>\"')\]}]++")
# The key and the people of a BibTeX entry: `Gold` is an author there, and no method.
_BIBTEX_NOISE = re.compile(
    r"^[ \t]*+@\w++\{[^,\s]*+|\b(?:author|editor)\s*+=\s*+\{(?:[^{}]|\{[^{}]*+\}){0,5000}+",
    re.IGNORECASE | re.MULTILINE,
)
_BARE_ID = r"(\d{2}(?:0[1-9]|1[0-2])\.\d{4,5})(?:v\d+)?(?!\.?\d)"
_LISTED = re.compile(
    rf"(?:^[ \t]*+(?:[-*+•]|\d{{1,3}}[.)])?[ \t]*+[\[\"]?|\[){_BARE_ID}", re.MULTILINE | re.ASCII
)
_ANY_ID = re.compile(_BARE_ID, re.ASCII)
# No name is this long, and the search for ids takes quadratic time over such a word.
_ENDLESS_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]{60,}+")
_SEPARATORS = re.compile(r"[\s,;]*")


def plain_article(article: str) -> str:
    text = article
    if _IS_HTML.search(text):
        text = _TAG.sub(_in_place_of_tag, _UNSEEN.sub(" ", text))
        # `html.unescape` cannot take a number of thousands of digits.
        text = html.unescape(re.sub(r"&#\d{9,}", " ", text))
    text = _BIBTEX_NOISE.sub(" ", text)
    return _LINK.sub(lambda link: _ids_of(link[0]), _ENDLESS_WORD.sub(" ", text))


def listed_ids(text: str) -> list[str]:
    """Bare numbers that can only be ids: in brackets, opening a line, or on a line of ids."""
    found = _LISTED.findall(text)
    for line in text.splitlines():
        if _SEPARATORS.fullmatch(_ANY_ID.sub("", line)):
            found += _ANY_ID.findall(line)
    return list(dict.fromkeys(found))


def _in_place_of_tag(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    if name == "a":
        return _ids_of(tag[0])
    return "" if name in _INLINE else ";\n"


def _ids_of(link: str) -> str:
    """The other words of an address name nothing."""
    address = _ENDLESS_WORD.sub(" ", unquote(link))
    return "".join(f" arXiv:{each}; " for each in cited_ids(address)) or " "
