import datetime as dt

import httpx
import pytest
from sqlalchemy import event, update

from tests.support.live_site import serving
from tests.support.programs import eventually
from tests.support.sample_findings import add_sample
from uptake.store.tables.findings import AnalysisRow, ImplementationRow
from uptake.web.app import create_app
from uptake.web.pages import preparing


@pytest.fixture
def rounds(monkeypatch):
    """Gains an entry each time that all has been prepared."""
    ended, prepare = [], preparing._prepare
    monkeypatch.setattr(preparing, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(preparing, "_prepare", lambda *given: ended.append(prepare(*given)))
    return ended


def analyse_again(engine, **changes):
    with engine.begin() as connection:
        connection.execute(update(ImplementationRow).values(changes))
        connection.execute(update(AnalysisRow).values(finished_at=dt.datetime.now(dt.UTC)))


def test_each_analysis_is_prepared_once_and_a_first_visit_reads_no_rows(engine, rounds):
    add_sample(engine)
    app, statements = create_app(engine), []
    event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    with preparing.preparing(app), serving(app) as address:
        eventually(lambda: rounds)
        assert "#987654" not in httpx.get(f"{address}/methods/gspo").text
        analyse_again(engine, pull_request=987654)
        eventually(lambda: len(rounds) == 2)
        statements.clear()
        pages = [httpx.get(f"{address}/methods/gspo{query}") for query in ("", "?framework=verl")]

    assert all("#987654" in page.text for page in pages)
    assert [each for each in statements if "release_states" in each] == []
    assert len(rounds) == 2


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_preparing_outlasts_the_database(engine, postgres, rounds):
    add_sample(engine)
    postgres.stop()
    with preparing.preparing(create_app(engine)):
        postgres.start()
        eventually(lambda: rounds)
        postgres.restart()
        analyse_again(engine, pull_request=1)
        assert eventually(lambda: len(rounds) == 2)


def test_a_kept_story_holds_nothing_of_the_first_visitor(sample_site):
    sample_site.get("/methods/gspo?from=first", headers={"Host": "first.example"})
    page = sample_site.get("/methods/gspo", headers={"Host": "second.example"}).text
    assert ("first.example" in page, "from=first" in page) == (False, False)
    assert 'href="http://second.example/methods/gspo"' in page


def test_asking_again_or_at_a_release_changes_no_kept_answer(sample_site):
    before = sample_site.get("/api/v1/methods/dapo").json()
    sample_site.get("/api/v1/methods/dapo?framework=verl@0.6.1")
    assert sample_site.get("/api/v1/methods/dapo").json() == before
    assert any("of its" in each["note"] for each in before["frameworks"])
