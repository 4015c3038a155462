import pytest

from tests.support.pull_requests import NAME
from tests.support.world import small_world, status, track_only
from uptake.pipeline.sync import sync

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def test_only_the_first_sync_says_what_it_will_fetch(uptake, instance, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    with small_world(instance) as world:
        for name in ("git_url", "arxiv_url", "github_url"):
            monkeypatch.setenv(f"UPTAKE_{name.upper()}", getattr(world.instance.settings, name))
        first, second = uptake("sync").err, uptake("sync").err
    assert first.index("2 GB") < first.index("With GITHUB_TOKEN") < first.index("Fetching")
    assert "2 GB" not in second


def test_the_status_counts_what_has_been_read(instance):
    with small_world(instance) as world:
        track_only(instance, NAME, "lab/later")
        assert sync(world.instance, "code", NAME) == []
    counts = {one.source: (one.done, one.total) for one in status(instance).unfinished}
    assert (counts["code"], counts["threads"], counts["papers"]) == ((1, 2), (0, 2), (0, 1))
