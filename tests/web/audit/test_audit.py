import csv
import html
import io
import re
from typing import get_args

import pytest
from sqlalchemy import delete, update

from tests.support.sample_audit import OTHERS, UNSERVED, add_pool, add_reviews, add_threads, rejudge
from tests.support.sample_findings import VERL, finish_analysis
from uptake.queries.audit.whole import FigureName
from uptake.store.operating.source_states import save_cursor
from uptake.store.tables.findings import FrameworkRow, MethodRow
from uptake.store.tables.papers import PaperFindingRow, PaperRow


@pytest.fixture
def site(engine, sample_site):
    add_pool(engine)
    return sample_site


def cohort(site, quarter="2025Q3", **parameters):
    rows = site.get("/api/v1/cohorts", params=parameters).json()["cohorts"]
    [row] = (each for each in rows if each["quarter"] == quarter)
    return row["papers"], row["included"], row["complete"]


def figure(site, name, **parameters):
    return site.get(f"/api/v1/audit/{name}.json", params=parameters).json()


def test_cohorts_follow_the_window_the_frameworks_and_the_dates(site):
    assert cohort(site) == (7, 1, True)
    assert cohort(site, window_days=200) == (7, 2, True)
    assert cohort(site, window_days=200, frameworks="VERL") == (7, 1, True)
    assert cohort(site, window_days=300) == (7, 2, False)
    assert cohort(site, window_days=300, frameworks="verl, huggingface/trl") == (7, 2, True)
    assert cohort(site, submitted_from="2025-08-01") == (1, 0, False)
    assert "2025Q3" in site.get("/").text


def test_what_was_not_read_is_not_counted_as_nothing(site, engine):
    assert cohort(site, frameworks="fresh") == (7, None, False)
    assert cohort(site, frameworks="verl,fresh") == (7, 1, False)
    with engine.begin() as connection:
        save_cursor(connection, "papers", {"token": "half way"})
    rejudge(engine)
    assert cohort(site) == (7, 1, False)


def test_other_subjects_stay_out_and_no_stored_paper_is_needed(site, engine):
    with engine.begin() as connection:
        connection.execute(update(MethodRow).filter_by(slug="slow").values(subject="preference"))
        connection.execute(delete(PaperFindingRow))
        connection.execute(delete(PaperRow))
        finish_analysis(connection)
    assert cohort(site, window_days=200) == (7, 1, True)
    assert "arXiv 2507.18071" in site.get("/audit/papers").text


def test_bad_scopes_are_refused_with_their_cause(site):
    expected = {
        "cohorts?frameworks=nope": 404,
        "cohorts?frameworks=verl@0.6.0": 422,
        "cohorts?window_days=-1": 422,
        "cohorts?window_days=99999999999": 422,
        "audit?submitted_from=2026-01-01&submitted_to=2025-01-01": 422,
        "audit?submitted_from=0001-01-01&submitted_to=9999-12-31": 200,
        "audit/papers?group=nope": 404,
        "audit/attention.csv": 404,
    }
    assert {path: site.get(f"/api/v1/{path}").status_code for path in expected} == expected


def test_an_empty_instance_shows_no_number(visitor):
    assert visitor.get("/api/v1/cohorts").json()["cohorts"] == []
    assert "<table" not in visitor.get("/audit").text
    assert all(figure(visitor, name)["unavailable"] for name in get_args(FigureName))


def test_a_section_waits_for_its_own_source(site, engine):
    waiting = {name for name in get_args(FigureName) if figure(site, name)["unavailable"]}
    assert waiting == {"traits", "outside_traits", "attention", "proposals", "failures", "reports"}
    add_threads(engine, [VERL])
    assert "TRL, AReaL" in site.get("/api/v1/audit").json()["silence"]["caution"]
    assert figure(site, "attention", frameworks="trl")["rows"] == []
    with engine.begin() as connection:
        connection.execute(update(FrameworkRow).values(as_of=None))
        finish_analysis(connection)
    assert [row["papers"] for row in figure(site, "funnel")["rows"]] == [15, 13, None, None, None]


@pytest.mark.both_databases
def test_the_figures_of_a_worked_sample(site, engine):
    add_threads(engine)
    add_reviews(engine)

    def column(name, key, value):
        return {row[key]: row[value] for row in figure(site, name)["rows"] if row[value]}

    funnel = {"screened": 15, "general": 13, "included": 4, "wide": 1}
    assert column("funnel", "stage", "papers") == funnel
    assert column("landings", "quarter", "landings") == {"2025Q3": 6, "2026Q1": 1}
    assert column("lags", "framework", "lag_days") == {"verl": [6, 88, 128], "trl": [3, 128, 200]}
    assert column("committers", "committer", "landings") == {"author": 1, "unknown": 6}
    assert column("attention", "attention", "papers") == {"none": 7, "mentioned": 1, "proposed": 1}
    assert column("proposals", "outcome", "proposals") == {"declined": 1, "open_unanswered": 1}
    assert column("failures", "failure", "reports") == {"entropy_collapse": 1}
    assert column("failures", "failure", "papers") == {"entropy_collapse": 5}
    assert column("reports", "method", "used_by") == {"gspo": 1}
    for name, expected in {"traits": (1, 1, 2, 0, 2), "outside_traits": (0, 1, 0, 0, 2)}.items():
        ours, others = (figure(site, name)["rows"][0][side] for side in ("included", "others"))
        assert (ours["yes"], ours["no"], ours["unknown"], others["yes"], others["no"]) == expected


def test_every_count_links_to_that_many_papers_and_every_download_answers(site, engine):
    add_threads(engine)
    add_reviews(engine)
    page = html.unescape(site.get("/audit?frameworks=verl&frameworks=trl&window_days=200").text)
    counts = re.findall(r'href="(/audit/papers[^"]*)">(\d+)<', page)
    assert len(counts) > 40
    for path, count in counts:
        assert site.get(f"/api/v1{path}").json()["total"] == int(count), path
    downloads = re.findall(r'href="(/api/v1/audit/[^"]*\.csv[^"]*)"', page)
    assert len(downloads) == len(get_args(FigureName))
    for path in downloads:
        rows = site.get(path.replace(".csv", ".json")).json()["rows"]
        lines = csv.DictReader(io.StringIO(site.get(path).text))
        scopes = [(line["scope_frameworks"], line["scope_window_days"]) for line in lines]
        assert scopes == [('["verl", "trl"]', "200")] * len(rows), path


def test_titles_stay_text_in_the_list_and_its_csv(site):
    group = {"group": "cohorts.2025Q3.papers"}
    assert "=Paper &lt;2507.00001&gt;" in site.get("/audit/papers", params=group).text
    assert "'=Paper <2507.00001>" in site.get("/api/v1/audit/papers.csv", params=group).text


def test_method_and_paper_pages_credit_reviews_and_serve_no_full_text(site, engine):
    assert "nothing to compare with" in site.get("/papers/2507.18071").text
    add_reviews(engine)
    method, paper = site.get("/methods/cispo").text, site.get("/papers/2507.18071").text
    assert "Huge</a> tried it" in method
    assert "has 30B parameters" in paper
    assert "50% train one of 30B or more (1 of 2 known); of the others, 0% (0 of 2)" in paper
    assert "A &lt;Review&gt;" in method
    assert "A &lt;Review&gt;" in paper
    for prefix in ("", "/api/v1"):
        read = site.get(f"{prefix}/papers/{OTHERS[1]}").text
        assert f"https://arxiv.org/html/{OTHERS[1]}#S1.p1" in read
        assert UNSERVED not in read
    assert site.get("/api/v1/papers/2508.00002").json()["traits"] is None
