from contextlib import closing

import pytest

from tests.support.fake_github import FakeGitHub
from uptake.domain.errors import SourceError
from uptake.sources.github.client import GitHubClient


@pytest.fixture
def github():
    with FakeGitHub() as fake:
        fake.repository("acme/rl")
        yield fake


def waits_of_a_request(url):
    waits = []
    with closing(GitHubClient(url, sleep=waits.append)) as client:
        assert client.get("/repos/acme/rl").content["full_name"] == "acme/rl"
    return waits


@pytest.mark.parametrize("status", [403, 429])
def test_retry_after_is_obeyed(github, status):
    github.secondary_limit(0, status, retry_after=7)
    assert waits_of_a_request(github.url) == [7]


def test_a_limit_without_a_time_waits_a_minute_and_doubles(github):
    github.secondary_limit(0, 403)
    github.secondary_limit(1, 429)
    assert waits_of_a_request(github.url) == [60, 120]


def test_a_quota_that_resets_soon_is_waited_for(github):
    github.remaining, github.reset_in = 0, 30
    github.before[1] = lambda: setattr(github, "remaining", 60)
    (wait,) = waits_of_a_request(github.url)
    assert 30 <= wait <= 32


def test_a_passing_server_fault_is_retried_and_a_lasting_one_reported(github):
    github.faults = {index: (503, {}, {"message": "Down"}) for index in (0, 2, 3, 4, 5)}
    assert len(waits_of_a_request(github.url)) == 1
    with pytest.raises(SourceError, match=r"status 503 \(Down\)"):
        waits_of_a_request(github.url)


def test_a_403_that_is_no_limit_is_not_waited_for(github):
    github.faults[0] = 403, {}, {"message": "Repository access blocked"}
    with pytest.raises(SourceError, match="access blocked"):
        waits_of_a_request(github.url)
    assert len(github.requests) == 1


def test_a_server_that_is_gone_is_reported():
    with FakeGitHub() as stopped:
        pass
    with pytest.raises(SourceError, match="could not be reached"):
        waits_of_a_request(stopped.url)
