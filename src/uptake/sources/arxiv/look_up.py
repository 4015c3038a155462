"""Fetch papers by id from the query API.

The `arxiv` package is not used: it has no timeout, accepts cut-off XML, and reads a throttled
or empty first page as "no such papers".
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from uptake.domain.papers import Paper
from uptake.sources.arxiv.client import ArxivClient, BadReply, Refused
from uptake.sources.arxiv.xml import parse_xml
from uptake.sources.paper_fields import build_paper

BATCH_SIZE = 100
_MALFORMED_ID, _ADDRESS_TOO_LONG = 400, 414


@dataclass(frozen=True, slots=True)
class LookupResult:
    """`problems` has a line for each entry that was unusable."""

    papers: list[Paper] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def look_up(client: ArxivClient, arxiv_ids: Sequence[str]) -> LookupResult:
    """Those of up to `BATCH_SIZE` papers that arXiv knows, in any order."""
    query = {"id_list": ",".join(arxiv_ids), "max_results": str(len(arxiv_ids))}
    try:
        found = client.get(client.api_url, query, parse_feed)
        if not found.papers and not found.problems:
            # An empty feed is sometimes spurious, and then looks just like ids that do not exist.
            found = client.get(client.api_url, query, parse_feed)
    except Refused as refusal:
        if refusal.status not in (_MALFORMED_ID, _ADDRESS_TOO_LONG):
            raise
        if len(arxiv_ids) == 1:
            return LookupResult()
        # One id that arXiv dislikes fails the whole batch.
        half = len(arxiv_ids) // 2
        first, second = look_up(client, arxiv_ids[:half]), look_up(client, arxiv_ids[half:])
        return LookupResult(first.papers + second.papers, first.problems + second.problems)
    return LookupResult(
        [paper for paper in found.papers if paper.arxiv_id in arxiv_ids], found.problems
    )


def parse_feed(body: bytes) -> LookupResult:
    feed = parse_xml(body, "feed")
    entries = feed.findall("{*}entry")
    total = feed.findtext("{*}totalResults", "").strip()
    if not total.isdecimal() or len(entries) < int(total):
        raise BadReply(f"a page held {len(entries)} of {total[:20] or 'unknown'} results")
    found = LookupResult()
    for entry in entries:
        _raise_if_error(entry)
        try:
            found.papers.append(_paper(entry))
        except ValueError as problem:
            arxiv_id = entry.findtext("{*}id", "").rpartition("/abs/")[2]
            found.problems.append(f"{arxiv_id[:40]}: {problem}")
    return found


def _raise_if_error(entry: Element) -> None:
    if "/api/errors" in entry.findtext("{*}id", ""):
        if "incorrect_id_format" in entry.findtext("{*}id", ""):
            raise Refused(_MALFORMED_ID)
        raise BadReply(f"it reported an error ({entry.findtext('{*}summary', '').strip()[:200]})")


def _paper(entry: Element) -> Paper:
    primary = [category.get("term", "") for category in entry.iterfind("{*}primary_category")]
    listed = [category.get("term", "") for category in entry.iterfind("{*}category")]
    return build_paper(
        arxiv_id=entry.findtext("{*}id", ""),
        title=entry.findtext("{*}title", ""),
        abstract=entry.findtext("{*}summary", ""),
        submitted=entry.findtext("{*}published", ""),
        authors=", ".join(name.text or "" for name in entry.iterfind("{*}author/{*}name")),
        categories=" ".join(dict.fromkeys(primary + listed)),
        comments=entry.findtext("{*}comment", ""),
    )
