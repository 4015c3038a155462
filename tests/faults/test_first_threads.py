"""A first reading with no token, on a virtual clock."""

import pytest

from tests.support.live_site import visiting
from tests.support.pull_requests import NAME, rows
from tests.support.virtual_clock import virtual_clock
from tests.support.world import errors, track_only
from uptake.pipeline.scheduling.schedule import due, sync_due
from uptake.pipeline.sync import sync
from uptake.store.tables.threads import ThreadFindingRow, ThreadRow

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
OTHER = "acme/other"


def fill(repository):
    """Of 300 threads the newest 150 are open, and the last two ask for a method."""
    for number in range(1, 301):
        title = "Please support SAPO" if number > 298 else "Update the launcher"
        repository.thread(number, title, at=number * 600)
        if number <= 150:
            repository.close(number, at=number * 600)
    repository.comment(300, "We would welcome it.", at=200_000)


def test_open_threads_and_their_answers_come_first_and_answers_say_what_is_missing(world):
    instance, github = world.instance, world.github
    sync(instance, "code")
    track_only(instance, NAME, OTHER)
    for name in (NAME, OTHER):
        fill(github.repository(name))
    github.remaining = 10

    [stopped] = sync(instance, "threads")

    assert "open threads read: 2 of 2; with everything: 0" in stopped
    assert [request.status for request in github.requests] == [200] * 10
    assert [request.query.get("page") for request in github.requests[:6]] == [None] * 4 + ["2"] * 2
    assert [row.is_open for row in rows(instance, ThreadRow)] == [True] * 300
    outcomes = {(row.number, row.outcome) for row in rows(instance, ThreadFindingRow)}
    assert outcomes == {(299, "open_unanswered"), (300, "open_answered")}
    with visiting(instance.engine) as site:
        [match] = site.get(f"/api/v1/check?q=sapo&framework={NAME}").json()["matches"]
        [support] = match["frameworks"]
        assert (support["status"], support["threads_as_of"]) == ("proposed", None)
        assert support["threads_so_far"].startswith("Open threads are read, but not all closed")
        for path in ("/status", "/methods/sapo"):
            assert support["threads_so_far"] in site.get(path).text


def test_the_schedule_goes_on_at_each_reset_with_what_is_unfinished(world):
    instance, github = world.instance, world.github
    assert sync(instance, "threads") == []
    track_only(instance, NAME, OTHER)
    fill(github.repository(OTHER))
    github.requests.clear()
    with virtual_clock(instance.engine) as clock:
        clock.advance(hours=7)
        for _hour in range(6):
            github.remaining = 3
            assert sync_due(instance.settings, "threads", due(instance)["threads"])
            clock.advance(minutes=59)
            assert "threads" not in due(instance)
            clock.advance(minutes=2)
            if "threads" not in due(instance):
                break
    assert len(rows(instance, ThreadRow)) == 300 and errors(instance) == {}
    is_a_poll = [NAME in request.path for request in github.requests]
    assert is_a_poll == sorted(is_a_poll) and sum(is_a_poll) == 4


def test_polls_that_exceed_one_quota_still_come_to_an_end(world):
    instance, github = world.instance, world.github
    track_only(instance, NAME, OTHER)
    github.repository(OTHER)
    assert sync(instance, "threads") == []
    with virtual_clock(instance.engine) as clock:
        github.remaining = 5
        assert "rate limit" in sync(instance, "threads")[0]
        clock.advance(minutes=61)
        github.remaining = 5
        assert sync(instance, "threads") == []
