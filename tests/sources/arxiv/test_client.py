import datetime as dt
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fake_arxiv import RATE_EXCEEDED, TRUNCATED, WEB_PAGE, FakeArxiv, Reply
from tests.support.loopback import dead_end
from tests.support.papers import make_paper, rfc_2822
from tests.support.pauses import RecordedPause
from uptake.domain.errors import SourceError
from uptake.sources.arxiv.client import (
    MAX_REPLY_BYTES,
    ArxivClient,
    BadReply,
    RequestPolicy,
    request_policy_for,
)
from uptake.sources.arxiv.look_up import look_up, parse_feed
from uptake.sources.arxiv.oai import first_page, parse_page

PAPER = make_paper(title="Fish & <Chips>", comments="9 pages")
MANNERS = RequestPolicy(delay=3, retry_waits=(5, 15))
FAULTS = {
    "rate exceeded": RATE_EXCEEDED,
    "truncated": TRUNCATED,
    "web page": WEB_PAGE,
    "page without a doctype": Reply(body="<html><body>Sorry</body></html>"),
    "empty": Reply(body=""),
    "hang-up": Reply(hang_up=True),
    "shorter than announced": Reply(headers={"Content-Length": 99999}),
    **{str(status): Reply(status, "") for status in (406, 429, 500, 503)},
}


class RecordedTurns:
    def __init__(self):
        self.pauses = []

    def take(self, at_most):
        pass

    def give_back(self, pause):
        self.pauses.append(pause)


@pytest.fixture
def arxiv():
    with FakeArxiv() as fake:
        fake.add(PAPER)
        yield fake


@pytest.fixture
def turns():
    return RecordedTurns()


@pytest.fixture
def pause():
    return RecordedPause()


@pytest.fixture
def client(arxiv, turns, pause):
    with closing(ArxivClient(arxiv.url + "/", turns, pause, MANNERS)) as client:
        yield client


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_retried_with_backoff_and_never_read_as_no_papers(arxiv, client, turns, fault):
    arxiv.faults += [fault, fault, None, fault, fault, fault]
    assert first_page(client, PAPER.submitted, None).papers == [PAPER]
    assert turns.pauses == [5, 15, 3]
    with pytest.raises(SourceError, match="failed 3 times"):
        look_up(client, [PAPER.arxiv_id])


def test_a_hanging_server_times_out(arxiv, turns, pause):
    arxiv.faults += [Reply(delay=60)]
    # On a busy machine an answered request may time out too.
    impatient = replace(MANNERS, timeout=0.5, retry_waits=(5, *[15] * 100))
    with closing(ArxivClient(arxiv.url, turns, pause, impatient)) as client:
        assert look_up(client, [PAPER.arxiv_id]).papers == [PAPER]
    assert turns.pauses[0] == 5


def test_obeys_retry_after_in_seconds_and_as_a_date(arxiv, client, turns, pause):
    later = rfc_2822(dt.date.today() + dt.timedelta(days=2))
    arxiv.faults += [Reply(200, "Rate exceeded.", {"Retry-After": "30"})]
    arxiv.faults += [Reply(503, "", {"Retry-After": value}) for value in ("40", later)]
    with pytest.raises(SourceError, match="HTTP 503, and is not asked again until"):
        look_up(client, [PAPER.arxiv_id])
    assert turns.pauses == [30, 40, 3] and pause.begun[0] > 3600


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_reply_over_the_cap_fails_at_once(arxiv, turns, pause, is_packed):
    for size in (MAX_REPLY_BYTES, MAX_REPLY_BYTES + 1):
        arxiv.faults += [Reply(body="x" * size, gzip=is_packed)]
    with closing(ArxivClient(arxiv.url, turns, pause, RequestPolicy())) as client:
        assert client.get(client.oai_url, {}, len) == MAX_REPLY_BYTES
        with pytest.raises(SourceError, match="over 64 MB"):
            client.get(client.oai_url, {}, len)
    assert len(arxiv.requests) == 2


def test_a_closed_port_is_tried_twice(turns, pause):
    with pytest.raises(SourceError, match=r"2 times: cannot connect"):
        look_up(ArxivClient(dead_end(), turns, pause, MANNERS), [PAPER.arxiv_id])


@pytest.mark.parametrize(
    ("url", "delay"),
    [
        (None, 3),
        ("https://mirror.example", 3),
        ("http://127.0.0.1.example", 3),
        ("http://[::1]:8", 0),
    ],
)
def test_only_loopback_is_spared_the_delay(url, delay):
    assert request_policy_for(url).delay == delay


@given(st.binary(max_size=200), st.sampled_from([parse_page, parse_feed]))
def test_noise_is_a_bad_reply(body, parse):
    with pytest.raises(BadReply):
        parse(body)


def test_full_texts_come_from_the_host_for_harvesters():
    with closing(ArxivClient(None, None, None, RequestPolicy())) as client:
        assert client.html_url == "https://export.arxiv.org/html"
