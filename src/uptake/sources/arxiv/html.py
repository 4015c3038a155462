"""Fetch a paper's HTML, and reduce it to its front matter and passages."""

import re
from dataclasses import replace
from http import HTTPStatus

from lxml import etree, html
from lxml.html import HtmlElement

from uptake.domain.audit import FullText, Passage
from uptake.sources.arxiv.client import (
    ArxivClient,
    BadReply,
    Refused,
    RequestPolicy,
    request_policy_for,
)

CRAWL_DELAY_SECONDS = 15.0
MAX_FRONT_MATTER = 6000
MAX_AFFILIATION = 500
# lxml parses these but will not write them back, and PostgreSQL refuses NUL.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_FRONT = {"ltx_abstract", "ltx_title", "ltx_figure", "ltx_TOC"}
_UNREAD = ("script", "style", "nav", "button", "annotation", "annotation-xml")
# Only the stylesheet keeps these from running into the words beside them.
_APART_CLASSES = (
    "ltx_contact",
    "ltx_personname",
    "ltx_note",
    "ltx_cite",
    "ltx_affiliation_institution",
)
_UNREAD_CLASSES = ("ltx_bibliography", "ltx_note_mark", "ltx_tag_note", "ltx_listing", "ltx_ERROR")


def crawl_policy(base_url: str | None) -> RequestPolicy:
    """robots.txt asks for more time between pages than the API's terms do."""
    policy = request_policy_for(base_url)
    return replace(policy, delay=CRAWL_DELAY_SECONDS) if policy.delay else policy


def fetch_full_text(client: ArxivClient, arxiv_id: str) -> FullText | None:
    """None where arXiv has no HTML for the paper. Raises SourceError."""
    try:
        return client.get(f"{client.html_url}/{arxiv_id}", {}, parse_page)
    except Refused as refusal:
        if refusal.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            return None
        raise


def parse_page(content: bytes) -> FullText | None:
    """None for a conversion with no text. Raises BadReply for a page that is no paper at all."""
    try:
        page = html.document_fromstring(
            _CONTROLS.sub(" ", content.decode(errors="replace")).encode(),
            html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True),
        )
    except etree.LxmlError as error:
        raise BadReply("an empty page") from error
    found = page.find_class("ltx_document") or page.find_class("ltx_page_main")
    if not found:
        raise BadReply("a page that is not a paper")
    article = found[0]
    _blank_controls(article)
    _tidy(article)
    passages = tuple(
        Passage(_headings(element), _anchor(element), text)
        for element in article.iter("p", "figcaption")
        if (text := _text(element))
    )
    is_whole = b"</html>" in content[-2000:].lower()
    return FullText(_front_matter(article), passages, is_whole) if passages else None


def _blank_controls(article: HtmlElement) -> None:
    """Those that were spelled as references, such as `&#01`, show only once they are parsed."""
    for element in article.iter():
        if _CONTROLS.search(element.text or ""):
            element.text = _CONTROLS.sub(" ", element.text or "")
        if _CONTROLS.search(element.tail or ""):
            element.tail = _CONTROLS.sub(" ", element.tail or "")


def _tidy(article: HtmlElement) -> None:
    unread = [*article.iter(*_UNREAD)]
    unread += [element for name in _UNREAD_CLASSES for element in article.find_class(name)]
    for element in unread:
        if element.getparent() is not None:
            element.drop_tree()
    apart = [*article.iter("br", "sup", "td", "div", "p")]
    apart += [element for name in _APART_CLASSES for element in article.find_class(name)]
    for element in apart:
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    for link in article.iter("a"):
        # A link to code often shows only a word or a logo.
        target = _CONTROLS.sub(" ", link.get("href", ""))
        if target.startswith("http") and "arxiv.org" not in target and "/" not in _text(link):
            link.tail = f" {target} {link.tail or ''}"


def _front_matter(article: HtmlElement) -> str:
    """Templates put affiliations in the author block, in a note or in a paragraph of their own."""
    parts = []
    for child in article.iterchildren(etree.Element):
        if child.tag == "section":
            break
        text, classes = _text(child), set(child.classes)
        # A long paragraph is an abstract set in a box, where NVIDIA means a GPU.
        if "ltx_authors" in classes or (len(text) <= MAX_AFFILIATION and not classes & _NOT_FRONT):
            parts.append(text)
    parts += [_text(note) for note in article.find_class("ltx_role_footnotetext")[:3]]
    return " | ".join(filter(None, dict.fromkeys(parts)))[:MAX_FRONT_MATTER]


def _headings(element: HtmlElement) -> str:
    """From the section's down to the paragraph's."""
    titles = [
        _text(title)
        for holder in element.iterancestors("section", "div")
        if holder.tag == "section" or "ltx_abstract" in holder.get("class", "")
        for title in list(holder.iterchildren("h2", "h3", "h4", "h5", "h6"))[:1]
    ]
    return " / ".join(reversed(titles))


def _anchor(element: HtmlElement) -> str:
    ids = (node.get("id", "") for node in (element, *element.iterancestors()))
    return next((anchor for anchor in ids if re.fullmatch(r"[\w.-]{1,80}", anchor, re.ASCII)), "")


def _text(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())
