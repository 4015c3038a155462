import pytest

from tests.support.pull_requests import NAME, rows
from tests.support.world import errors
from uptake.pipeline.sync import sync
from uptake.store.tables.threads import CommentRow


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("status", [301, 404, 410])
def test_a_thread_that_goes_after_it_was_listed_stops_nothing(world, status):
    repository = world.github.repository(NAME)
    for number in (1, 2):
        repository.thread(number, "Add GSPO", pull=True)
        repository.review(number, f"Review {number}", at=60)
    # After the repository and its three lists.
    world.github.before[4] = lambda: repository.delete(1, status)

    assert (sync(world.instance, "threads"), errors(world.instance)) == ([], {})

    assert status in [request.status for request in world.github.requests]
    assert [each.body for each in rows(world.instance, CommentRow)] == ["Review 2"]
