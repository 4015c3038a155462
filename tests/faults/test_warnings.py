"""What the site says when its sources, its analysis or its database let it down."""

import datetime as dt
import re

import httpx
import pytest
from sqlalchemy import text, update

from tests.support.fake_arxiv import Reply
from tests.support.live_site import live_site, visiting
from tests.support.world import with_settings
from uptake.domain import clock
from uptake.domain.errors import InputError
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.sync import sync
from uptake.store.operating.source_states import record_failure
from uptake.store.tables.sources import SourceStateRow


@pytest.fixture
def site(world):
    sync(world.instance, "code")
    with visiting(world.instance.engine) as client:
        # So that the pages are kept from here on.
        assert warning(client) == ""
        yield client


def warning(site):
    """A page that is kept, one that is not and the gauge must agree on it."""
    pages = (site.get(path).text for path in ("/", "/status"))
    [said] = {"".join(re.findall(r'<div class="stale">(.*?)</div>', e, re.DOTALL)) for e in pages}
    assert f"uptake_stale {float(bool(said))}\n" in site.get("/metrics").text
    return said


def backdate(instance, source, days):
    then = dt.datetime.combine(clock.today(), dt.time(), dt.UTC) - dt.timedelta(days=days)
    with instance.engine.begin() as connection:
        state = update(SourceStateRow).filter_by(source=source)
        connection.execute(state.values(succeeded_at=then))
    return then.date()


def refuse_next(github):
    github.faults[len(github.requests)] = (401, {}, {})


def test_sources_that_have_only_ever_failed_are_warned_of_until_they_succeed(world, site):
    world.arxiv.faults.append(Reply(404, "No."))
    refuse_next(world.github)
    assert sync(world.instance, "papers") and sync(world.instance, "threads")
    assert "Syncs are failing for: papers, threads." in warning(site)

    assert sync(world.instance, "papers") == []
    assert "Syncs are failing for: threads." in warning(site)
    assert (sync(world.instance, "threads"), warning(site)) == ([], "")


def test_a_broken_full_text_warns_of_nothing(world, site):
    with world.instance.engine.begin() as connection:
        record_failure(connection, "fulltext", "2601.00001: the page is no paper")
    assert warning(site) == ""


@pytest.mark.both_databases
def test_threads_are_warned_of_when_their_last_success_is_over_a_week_old(world, site):
    sync(world.instance, "threads")
    refuse_next(world.github)
    assert sync(world.instance, "threads")
    backdate(world.instance, "threads", days=7)
    analyze(world.instance)
    assert warning(site) == ""

    day = backdate(world.instance, "threads", days=8)
    assert "Syncs are failing for: threads." in warning(site)
    analyze(world.instance)
    assert f"Threads were last synced on {day}." in warning(site)


def test_a_failed_analysis_is_warned_of_until_one_succeeds(world, site, tmp_path):
    (catalog := tmp_path / "catalog.toml").write_text("[broken")
    with pytest.raises(InputError):
        analyze(with_settings(world.instance, catalog=catalog))
    assert "The last analysis failed, so these findings are from 20" in warning(site)

    analyze(world.instance, only_if_changed=True)
    assert warning(site) == ""


@pytest.mark.both_databases
def test_the_health_check_fails_once_a_later_release_has_migrated(engine):
    with live_site(engine) as address:
        assert httpx.get(f"{address}/healthz").status_code == 200
        with engine.begin() as connection:
            connection.execute(text("ALTER TABLE analysis RENAME TO analyses"))
            connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        answer = httpx.get(f"{address}/healthz")
    assert answer.status_code == 503
    assert answer.json()["detail"].startswith("The database is newer than this program")
