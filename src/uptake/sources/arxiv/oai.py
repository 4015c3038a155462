"""List the records of the `cs` set by the day on which they last changed."""

import datetime as dt
import re
from dataclasses import dataclass, field
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from uptake.domain.errors import SourceError
from uptake.domain.papers import Paper
from uptake.sources.arxiv.client import ArxivClient, BadReply
from uptake.sources.arxiv.xml import parse_xml
from uptake.sources.paper_fields import build_paper

_DAY_IN_TOKEN = re.compile(r"\bfrom=(\d{4}-\d\d-\d\d)")


class ExpiredToken(SourceError):
    """arXiv no longer knows where a listing had got to."""


@dataclass(frozen=True, slots=True)
class HarvestPage:
    """`answered_at` is arXiv's own time for the reply, and `token` leads to the next page."""

    answered_at: dt.datetime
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


def day_of(token: str) -> dt.date | None:
    """A token is a day and an offset, so listing from that day misses nothing that was to come."""
    try:
        return dt.date.fromisoformat("".join(_DAY_IN_TOKEN.findall(unquote(token))))
    except ValueError:
        return None


def withdrawal_of(client: ArxivClient, arxiv_id: str) -> dt.date | None:
    """None for a live paper, and for one that arXiv does not know."""
    query = {"verb": "GetRecord", "metadataPrefix": "arXivRaw"}
    query["identifier"] = f"oai:arXiv.org:{arxiv_id}"
    root = client.get(client.oai_url, query, lambda body: parse_xml(body, "OAI-PMH"))
    record = root.find("{*}GetRecord/{*}record/{*}metadata/{*}arXivRaw")
    try:
        return None if record is None else _paper(record).withdrawn_on
    except ValueError:
        return None


def parse_page(body: bytes) -> HarvestPage:
    root = parse_xml(body, "OAI-PMH")
    if (error := root.find("{*}error")) is not None:
        code = error.get("code")
        if code == "noRecordsMatch":
            return HarvestPage(_answered_at(root))
        failure = ExpiredToken if code == "badResumptionToken" else SourceError
        raise failure(f"arXiv answered {code}: {(error.text or '').strip()[:200]}")
    token = root.findtext("{*}ListRecords/{*}resumptionToken", "").strip()
    if not token and root.find("{*}ListRecords/{*}record") is None:
        raise BadReply("a page had neither records nor an error")
    page = HarvestPage(_answered_at(root), token or None)
    for record in root.iterfind("{*}ListRecords/{*}record/{*}metadata/{*}arXivRaw"):
        try:
            page.papers.append(_paper(record))
        except ValueError as problem:
            page.problems.append(f"{record.findtext('{*}id', '')[:40]}: {problem}")
    return page


def _answered_at(root: Element) -> dt.datetime:
    try:
        moment = dt.datetime.fromisoformat(root.findtext("{*}responseDate", "").strip())
        return moment.replace(tzinfo=moment.tzinfo or dt.UTC)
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
        withdrawn=_withdrawn(record),
    )


def _withdrawn(record: Element) -> str:
    """A withdrawal is a version whose source type is I. A later version brings the paper back."""
    for latest in record.findall("{*}version")[-1:]:
        if "I" in latest.findtext("{*}source_type", ""):
            return latest.findtext("{*}date", "")
    return ""
