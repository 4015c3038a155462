from contextlib import closing

import pytest

from tests.support.fake_github import FakeGitHub
from tests.support.loopback import dead_end
from tests.support.pauses import RecordedPause
from tests.support.timeouts import hasten_hanging_requests
from uptake.domain.errors import SourceError
from uptake.domain.threads import Channel
from uptake.sources.github.client import GitHubClient
from uptake.sources.github.listings import Listing, ListingPosition
from uptake.sources.github.repository import RemoteRepository


@pytest.fixture
def github():
    with FakeGitHub() as fake:
        fake.repository("acme/rl")
        yield fake


def connect(url, waits, pause=None):
    return closing(GitHubClient(url, sleep=waits.append, pause=pause or RecordedPause()))


def waits_of_a_request(url, pause=None):
    waits = []
    with connect(url, waits, pause) as client:
        assert client.get("/repos/acme/rl").content["full_name"] == "acme/rl"
    return waits


@pytest.mark.parametrize("status", [403, 429, 503])
def test_retry_after_is_obeyed_and_told_to_other_processes(github, status):
    github.secondary_limit(0, status, retry_after=7)
    pause = RecordedPause()
    assert waits_of_a_request(github.url, pause) == pause.begun == [7]


def test_a_limit_without_a_time_waits_a_minute_and_doubles(github):
    github.secondary_limit(0, 403)
    github.secondary_limit(1, 429)
    assert waits_of_a_request(github.url) == [60, 120]


def test_a_quota_that_resets_soon_is_waited_for(github):
    github.remaining, github.reset_in = 0, 30
    github.before[1] = lambda: setattr(github, "remaining", 60)
    (wait,) = waits_of_a_request(github.url)
    assert 30 <= wait <= 32


@pytest.mark.parametrize("status", [500, 502, 503, 504])
def test_a_passing_server_fault_is_retried_and_a_lasting_one_reported(github, status):
    github.faults = {index: (status, {}, {"message": "Down"}) for index in (0, 2, 3, 4, 5)}
    assert len(waits_of_a_request(github.url)) == 1
    with pytest.raises(SourceError, match=rf"status {status} \(Down\)"):
        waits_of_a_request(github.url)
    assert len(github.requests) == 2 + 4


def test_a_502_on_reviews_is_retried(github):
    github.repository("acme/rl").thread(1, "Add GSPO", pull=True)
    github.repository("acme/rl").review(1, "Fine", at=5)
    github.faults = dict.fromkeys((0, 1, 2), (502, {}, {}))
    with connect(github.url, []) as client:
        [review] = RemoteRepository(client, "acme/rl").comments(1, Channel.REVIEW)
    assert review.body == "Fine"


def test_a_502_on_a_list_halves_the_page_and_is_then_retried(github):
    github.largest_page = {"comments": 0}
    with connect(github.url, []) as client, pytest.raises(SourceError, match="status 502"):
        list(RemoteRepository(client, "acme/rl").walk(Listing.COMMENTS, ListingPosition()))
    sizes = [int(request.query["per_page"]) for request in github.requests]
    assert sizes == [100, 50, 25, 12, 6, 3, 1, 1, 1, 1]


def test_silence_after_a_server_fault_still_gets_its_second_try(github, monkeypatch):
    hasten_hanging_requests(monkeypatch, github)
    github.faults[0], github.hanging = (503, {}, {}), {1}
    assert len(waits_of_a_request(github.url)) == 2


def test_a_403_that_is_no_limit_is_not_waited_for(github):
    github.faults[0] = 403, {}, {"message": "Repository access blocked"}
    with pytest.raises(SourceError, match="access blocked"):
        waits_of_a_request(github.url)
    assert len(github.requests) == 1


def test_a_redirect_to_another_host_or_in_a_circle_is_not_followed(github):
    with FakeGitHub() as other:
        github.faults[0] = 307, {"Location": f"{other.url}/repos/acme/rl"}, {}
        github.faults |= dict.fromkeys(range(1, 9), (302, {"Location": "/repos/acme/rl"}, {}))
        for _ in range(2):
            with pytest.raises(SourceError, match="another host, or in a circle"):
                waits_of_a_request(github.url)
        assert (len(github.requests), other.requests) == (6, [])


def test_a_server_that_is_gone_is_reported():
    with pytest.raises(SourceError, match="could not be reached"):
        waits_of_a_request(dead_end())
