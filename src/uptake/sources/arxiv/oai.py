"""List the records of the `cs` set by the day on which they last changed."""

import datetime as dt
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from uptake.domain.errors import SourceError
from uptake.domain.papers import Paper
from uptake.sources.arxiv.client import ArxivClient, BadReply
from uptake.sources.arxiv.xml import parse_xml
from uptake.sources.paper_fields import build_paper


class ExpiredToken(SourceError):
    """arXiv no longer knows where a listing had got to."""


@dataclass(frozen=True, slots=True)
class HarvestPage:
    """`answered_on` is arXiv's own date for the reply, and `token` leads to the next page."""

    answered_on: dt.date
    token: str | None = None
    papers: list[Paper] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def first_page(client: ArxivClient, start: dt.date, until: dt.date | None) -> HarvestPage:
    """Both days are inclusive."""
    query = {"verb": "ListRecords", "metadataPrefix": "arXivRaw", "set": "cs", "from": str(start)}
    if until:
        query["until"] = str(until)
    return client.get(client.oai_url, query, parse_page)


def next_page(client: ArxivClient, token: str) -> HarvestPage:
    page = client.get(client.oai_url, {"verb": "ListRecords", "resumptionToken": token}, parse_page)
    if page.token == token:
        raise ExpiredToken("arXiv gave the same resumption token twice")
    return page


def parse_page(body: bytes) -> HarvestPage:
    root = parse_xml(body, "OAI-PMH")
    if (error := root.find("{*}error")) is not None:
        code = error.get("code")
        if code == "noRecordsMatch":
            return HarvestPage(_answered_on(root))
        failure = ExpiredToken if code == "badResumptionToken" else SourceError
        raise failure(f"arXiv answered {code}: {(error.text or '').strip()[:200]}")
    token = root.findtext("{*}ListRecords/{*}resumptionToken", "").strip()
    if not token and root.find("{*}ListRecords/{*}record") is None:
        raise BadReply("a page had neither records nor an error")
    page = HarvestPage(_answered_on(root), token or None)
    for record in root.iterfind("{*}ListRecords/{*}record/{*}metadata/{*}arXivRaw"):
        try:
            page.papers.append(_paper(record))
        except ValueError as problem:
            page.problems.append(f"{record.findtext('{*}id', '')[:40]}: {problem}")
    return page


def _answered_on(root: Element) -> dt.date:
    try:
        return dt.date.fromisoformat(root.findtext("{*}responseDate", "").strip()[:10])
    except ValueError:
        raise BadReply("the reply had no date") from None


def _paper(record: Element) -> Paper:
    return build_paper(
        arxiv_id=record.findtext("{*}id", ""),
        title=record.findtext("{*}title", ""),
        abstract=record.findtext("{*}abstract", ""),
        submitted=record.findtext("{*}version[@version='v1']/{*}date", ""),
        authors=record.findtext("{*}authors", ""),
        categories=record.findtext("{*}categories", ""),
        comments=record.findtext("{*}comments", ""),
    )
