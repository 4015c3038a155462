"""arXiv on loopback: OAI-PMH, the query API by id, and HTML pages.

with FakeArxiv() as arxiv:
    arxiv.add(paper, modified=day, html="<html>...</html>")
    arxiv.faults += [None, RATE_EXCEEDED]  # What the next two requests get.
    sync_papers(arxiv.attach(instance), wanted=())
"""

import datetime as dt
import gzip
import re
import threading
import time
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit
from xml.sax.saxutils import escape

from tests.support.loopback import LoopbackServer
from tests.support.papers import rfc_2822

_ID = re.compile(r"(\d\d(0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+/\d{7})(v\d+)?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Reply:
    """As a fault, a `body` of None stands for the true reply, of which `share` is sent."""

    status: int = 200
    body: str | None = None
    headers: dict = field(default_factory=dict)
    share: float = 1.0
    delay: float = 0.0
    hang_up: bool = False
    gzip: bool = False


@dataclass(frozen=True)
class Request:
    path: str
    query: dict
    at: float


def feed(entries="", total=0):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"'
        ' xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>"
    )


def error_feed(message):
    link = "https://arxiv.org/api/errors#" + message.replace(" ", "_")
    return feed(
        f"<entry><id>{link}</id><title>Error</title><summary>{message}</summary></entry>", 1
    )


RATE_EXCEEDED = Reply(body="Rate exceeded.")
TRUNCATED = Reply(share=0.6)
WEB_PAGE = Reply(body="<!DOCTYPE html><html><body>Down for maintenance</body></html>")


class FakeArxiv(LoopbackServer):
    def __init__(self, today=dt.date(2026, 7, 1), page_size=1300):
        self.today, self.page_size = today, page_size
        self.hour = 9
        self.faults, self.requests = [], []
        self.disliked_ids = set()
        self._records, self._html = {}, {}
        self._lock = threading.Lock()
        super().__init__(_Handler)

    def add(self, paper, modified=None, html=None):
        """Announce or revise a paper. Without `html`, its page is a 404."""
        self._records[paper.arxiv_id] = (paper, modified or paper.submitted)
        if html is not None:
            self._html[paper.arxiv_id] = html

    def attach(self, instance):
        """`instance`, talking to this server."""
        settings = instance.settings.model_copy(update={"arxiv_url": self.url})
        return replace(instance, settings=settings)

    def answer(self, target):
        parts = urlsplit(target)
        query = dict(parse_qsl(parts.query))
        with self._lock:
            self.requests.append(Request(parts.path, query, time.monotonic()))
            fault = self.faults.pop(0) if self.faults else None
            if parts.path == "/oai":
                reply = Reply(body=self._oai(query))
            elif parts.path == "/api/query":
                reply = Reply(414, "") if len(target) > 4096 else self._query(query)
            else:
                page = self._html.get(re.sub(r"^/html/|v\d+/?$", "", parts.path))
                reply = Reply(404, "Not found") if page is None else Reply(body=page)
        if fault is None:
            return reply
        return fault if fault.body is not None else replace(fault, body=reply.body)

    def oai_reply(self, content):
        return (
            '<?xml version="1.0" encoding="UTF-8"?>'
            '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.today}T{self.hour:02}:00:00Z</responseDate>{content}</OAI-PMH>"
        )

    def oai_error(self, code):
        return self.oai_reply(f'<error code="{code}">No.</error>')

    def _oai(self, query):
        """A token is a day and an offset. It is never refused, whatever has been revised since."""
        if query.get("verb") == "GetRecord":
            record = self._records.get(query["identifier"].removeprefix("oai:arXiv.org:"))
            if not record:
                return self.oai_error("idDoesNotExist")
            return self.oai_reply(f"<GetRecord>{_raw_record(*record)}</GetRecord>")
        ending = ""
        if token := query.get("resumptionToken"):
            if query.keys() != {"verb", "resumptionToken"}:
                return self.oai_error("badArgument")
            query, ending = dict(parse_qsl(unquote(token))), "<resumptionToken/>"
            if "skip" not in query:
                return self.oai_error("badResumptionToken")
        start, until = query.get("from", "0000-00-00"), query.get("until", "9999-99-99")
        is_valid = _DAY.fullmatch(start) and _DAY.fullmatch(until) and start <= until
        if not is_valid or query.get("metadataPrefix") != "arXivRaw":
            return self.oai_error("badArgument")
        listed = [
            (paper, modified)
            for paper, modified in sorted(self._records.values(), key=_day_and_id)
            if start <= str(modified) <= until
            and any(category.startswith(query.get("set", "")) for category in paper.categories)
        ]
        skip = int(query.get("skip", 0))
        end = skip + self.page_size
        if not listed[skip:]:
            return self.oai_error("noRecordsMatch")
        if listed[end:]:
            day = listed[end][1]
            place = {"from": day, "skip": sum(modified == day for _, modified in listed[:end])}
            ending = f"<resumptionToken>{quote(urlencode(query | place))}</resumptionToken>"
        records = "".join(_raw_record(*record) for record in listed[skip:end])
        return self.oai_reply(f"<ListRecords>{records}{ending}</ListRecords>")

    def _query(self, query):
        asked = query.get("id_list", "").split(",")
        for arxiv_id in asked:
            if not _ID.fullmatch(arxiv_id) or arxiv_id in self.disliked_ids:
                return Reply(400, error_feed(f"incorrect id format for {escape(arxiv_id)}"))
        ids = [_ID.fullmatch(arxiv_id)[1] for arxiv_id in reversed(asked)]
        entries = [_entry(*self._records[key]) for key in ids if key in self._records]
        return Reply(body=feed("".join(entries[: int(query.get("max_results", 10))]), len(entries)))


def _day_and_id(record):
    paper, modified = record
    return modified, paper.arxiv_id


def _raw_record(paper, modified):
    days = dict.fromkeys([paper.submitted, paper.withdrawn_on or modified], "D")
    if paper.withdrawn_on:
        days[paper.withdrawn_on] = "I"
    versions = "".join(
        f'<version version="v{number}"><date>{rfc_2822(day)}</date>'
        f"<source_type>{source_type}</source_type></version>"
        for number, (day, source_type) in enumerate(days.items(), 1)
    )
    comments = f"<comments>{escape(paper.comments)}</comments>" if paper.comments else ""
    return (
        f"<record><header><identifier>oai:arXiv.org:{paper.arxiv_id}</identifier>"
        f"<datestamp>{modified}</datestamp></header><metadata>"
        f'<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>{paper.arxiv_id}</id>{versions}'
        f"<title>{escape(paper.title)}</title><authors>{escape(paper.authors)}</authors>"
        f"<categories>{' '.join(paper.categories)}</categories>{comments}"
        f"<abstract>  {escape(paper.abstract)}\n</abstract></arXivRaw></metadata></record>"
    )


def _entry(paper, modified):
    authors = [
        f"<author><name>{escape(name)}</name></author>" for name in paper.authors.split(", ")
    ]
    categories = [f'<category term="{category}"/>' for category in paper.categories]
    comment = f"<arxiv:comment>{escape(paper.comments)}</arxiv:comment>" if paper.comments else ""
    return (
        f"<entry><id>http://arxiv.org/abs/{paper.arxiv_id}v2</id>"
        f"<title>{escape(paper.title)}</title><summary>{escape(paper.abstract)}</summary>"
        f"<updated>{modified}T12:00:00Z</updated><published>{paper.submitted}T12:00:00Z</published>"
        f"{''.join(categories + authors)}{comment}</entry>"
    )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.fake.answer(self.path)
        time.sleep(reply.delay)
        if reply.hang_up:
            return
        body, headers = reply.body.encode(), reply.headers
        if reply.gzip:
            body, headers = gzip.compress(body, 1), {"Content-Encoding": "gzip", **headers}
        body = body[: int(len(body) * reply.share)]
        try:
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The client gave up, as a test of timeouts wants it to.

    def log_message(self, *_):
        pass
