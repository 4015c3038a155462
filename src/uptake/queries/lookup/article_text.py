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
    r"^[ \t]*+@\w++\{(?:(?!\d{4}\.\d)[^,\s]*+)?"
    r"|\b(?:author|editor)\s*+=\s*+\{(?:[^{}]|\{[^{}]*+\}){0,5000}+",
    re.IGNORECASE | re.MULTILINE,
)
_BIBTEX_ENTRY = re.compile(r"^[ \t]*+@\w++\{[^\n]*+(?:\n(?![ \t]*+@)[^\n]++){0,60}+", re.MULTILINE)
# Ids have had five digits since 2015.
_BARE_ID = re.compile(
    r"(?<![\w.=$€£])((?:0[7-9]|1[0-4])(?:0[1-9]|1[0-2])\.\d{4}|[1-9]\d(?:0[1-9]|1[0-2])\.\d{5})"
    r"(?:v\d+)?(?!\.?\d|%)",
    re.ASCII,
)
_ANCHOR = re.compile(r"(<a\s[^<>]*+>)((?:[^<]|<(?!/?a\b)){0,400}+)</a>", re.IGNORECASE)
_BASE64 = re.compile(
    r";base64,[\w+/=%]*+(?:\r?\n[\w+/=%]{20,}+)*+"
    r"|(?<![\w+/])(?=[\w+/]{0,60}?[a-z]\d)(?:[\w+/]{60,}+(?:\r?\n)?)++(?:[\w+/]*+=++)?",
    re.ASCII,
)
# No name is this long, and the search for ids takes quadratic time over such a word.
_ENDLESS_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]{60,}+")


def plain_article(article: str) -> str:
    text = article
    if _IS_HTML.search(text):
        # A link's id follows its words, as in Markdown.
        text = _ANCHOR.sub(r"\2\1", _UNSEEN.sub(" ", text))
        text = _TAG.sub(_in_place_of_tag, text)
        # `html.unescape` cannot take a number of thousands of digits.
        text = html.unescape(re.sub(r"&#\d{9,}", " ", text))
    text = _BIBTEX_ENTRY.sub(_on_one_line, text)
    text = _BASE64.sub(" ", _LINK.sub(lambda link: _ids_of(link[0]), text))
    return _ENDLESS_WORD.sub(" ", text)


def listed_ids(text: str) -> list[str]:
    """Bare numbers of an id's form, but for those between two words, which may be amounts."""
    found = []
    for number in _BARE_ID.finditer(text):
        before = text[max(number.start() - 2, 0) : number.start()]
        after = text[number.end() : number.end() + 2]
        if not (re.fullmatch("[a-z] ", before) and re.fullmatch(" [a-z]", after)):
            found.append(number[1])
    return list(dict.fromkeys(found))


def _on_one_line(entry: re.Match[str]) -> str:
    """With the title first, so that the name which opens it goes with the entry's id."""
    fields = " ".join(_BIBTEX_NOISE.sub(" ", entry[0]).split())
    title = re.search(r"\btitle ?=", fields, re.IGNORECASE)
    return f"{fields[title.start() :]}; {fields[: title.start()]}" if title else fields


def _in_place_of_tag(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    if name == "a":
        return _ids_of(tag[0])
    return "" if name in _INLINE else ";\n"


def _ids_of(link: str) -> str:
    """The other words of an address name nothing."""
    address = _ENDLESS_WORD.sub(" ", unquote(link))
    return "".join(f" arXiv:{arxiv_id}; " for arxiv_id in cited_ids(address)) or " "
