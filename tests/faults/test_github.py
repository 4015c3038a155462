import pytest
from pydantic import SecretStr

from tests.support.pauses import let_pass, now, says_until
from tests.support.programs import running
from tests.support.pull_requests import NAME, rows
from tests.support.timeouts import hasten_hanging_requests
from tests.support.world import errors, track_only, with_settings
from uptake.pipeline.sync import sync
from uptake.store.tables.threads import CommentRow, ThreadRow

OTHER = "acme/other"


@pytest.fixture
def two_repositories(world):
    track_only(world.instance, NAME, OTHER)
    for name in (NAME, OTHER):
        world.github.repository(name).thread(1, "Add GSPO")


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("status", [301, 404, 410])
def test_a_thread_that_goes_after_it_was_listed_stops_nothing(world, status):
    repository = world.github.repository(NAME)
    for number in (1, 2):
        repository.thread(number, "Add GSPO", pull=True)
        repository.review(number, f"Review {number}", at=60)
    # After the repository and its four lists.
    world.github.before[5] = lambda: repository.delete(1, status)

    assert (sync(world.instance, "threads"), errors(world.instance)) == ([], {})

    assert status in [request.status for request in world.github.requests]
    assert [each.body for each in rows(world.instance, CommentRow)] == ["Review 2"]


@pytest.mark.usefixtures("two_repositories")
@pytest.mark.parametrize("limit", ["retry-after", "quota"])
def test_a_limit_holds_for_every_repository_sync_and_process(world, limit):
    instance, github, began = world.instance, world.github, now()
    if limit == "quota":
        github.remaining, github.reset_in = 0, 1800
    else:
        github.secondary_limit(0, retry_after=1800)

    failures = sync(instance, "threads")
    with running(instance, "sync", "threads") as program:
        assert program.wait(90) == 1
        failures.append(" ".join(program.said.split()))
    assert [says_until(each, began, minutes=30) for each in failures] == [True] * 2
    let_pass(instance.engine, minutes=26)
    assert (len(sync(instance, "threads")), errors(instance)) == (1, {})
    assert len(github.requests) == 1

    github.remaining = 60
    let_pass(instance.engine, minutes=5)
    assert (sync(instance, "threads"), errors(instance)) == ([], {})
    assert len(rows(instance, ThreadRow)) == 2


def test_a_short_limit_is_waited_out(world):
    world.github.secondary_limit(1, retry_after=1)
    assert sync(world.instance, "threads") == []
    assert [request.status for request in world.github.requests] == [200, 403, 200, 200, 200, 200]


def test_a_new_token_does_not_wait_for_the_anonymous_quota(world):
    world.github.remaining = 0
    assert "Set GITHUB_TOKEN" in sync(world.instance, "threads")[0]
    world.github.remaining = 5000
    with_token = with_settings(world.instance, github_token=SecretStr(world.github.token))
    assert sync(with_token, "threads") == []
    assert "Set GITHUB_TOKEN" in sync(world.instance, "threads")[0]


def test_an_absurd_limit_ends_after_a_day(world):
    began = now()
    world.github.secondary_limit(0, retry_after="9" * 400)
    assert says_until(sync(world.instance, "threads")[0], began, days=1)
    let_pass(world.instance.engine, days=1)
    assert sync(world.instance, "threads") == []


@pytest.mark.usefixtures("two_repositories")
def test_a_hanging_request_fails_its_repository_alone(world, monkeypatch):
    hasten_hanging_requests(monkeypatch, world.github)
    # Both tries at the first repository's comments.
    world.github.hanging = {6, 7}

    [failure] = sync(world.instance, "threads")

    assert "could not be reached (ReadTimeout)" in failure and len(errors(world.instance)) == 1
    assert len(rows(world.instance, ThreadRow)) == 2
    assert (sync(world.instance, "threads"), errors(world.instance)) == ([], {})
