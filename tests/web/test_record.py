import csv
import io
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from sqlalchemy import event, update

from tests.support.sample_findings import COMMIT, VERL
from tests.support.sample_record import COMMENT, add_record, set_proposals, thread
from tests.web.test_outside_text import LINK, MARKUP
from tests.web.test_pages import text_of
from uptake.domain.vocabulary import ThreadKind
from uptake.queries.thread.listing import ListedThread
from uptake.store.tables.pulls import PullFindingRow
from uptake.store.tables.rules import ContributionRulesRow
from uptake.store.tables.threads import ThreadFindingRow

FAILURE = "/failures/entropy_collapse"
SAYS = {
    "/methods/twin-2602.00002": [
        "In verl, #11 is open with no answer for 55 days",
        "3 files, +88 −7",
        f"git fetch https://github.com/{VERL} pull/11/head",
        "No thread mentions itTRL as of 2026-08-25",
        "Not synced yetAReaL, Fresh",
    ],
    "/methods/tis": ["proposed in 1; declined in 1", "The deciding comment", "Entropy collapse"],
    "/methods/dual-clip": ["Named, without being proposed, in 1 thread"],
    "/failures": ["Reward hacking", "3 methods to try · 1 unmerged paper · 1 report"],
    FAILURE: [
        "熵坍塌",
        "epsilon_high=0.28",
        "Ranking Without Answers",
        "Entropy falls to 0",
        "The threads of AReaL, Fresh are not synced yet",
    ],
    f"{FAILURE}?framework=verl": ["loss_mode select GSPO", "We found none in the threads of verl"],
    f"{FAILURE}?framework=verl@0.6.1": ["1 method that you can", "Absent First in v0.7.0"],
    f"{FAILURE}?framework=fresh": ["We cannot tell yet", "Its code has not been read yet"],
    "/frameworks/verl": [
        "asked “Add a test.” CONTRIBUTING.md:8",
        "required of coding agents “You must write it.”",
        "No rule found onAn issue first, results, sign-off",
        "core/algos.py took CISPO",
        "Issues are marked after 14 days without activity, and closed 16 days later",
        "Pull requests are marked after 30 days without activity, and never closed",
        "25% left unanswered: 1 of 4",
    ],
    "/frameworks/areal": ["rules have not been read yet", "Its threads are not synced yet"],
}


@pytest.fixture
def site(sample_site, engine):
    add_record(engine)
    return sample_site


def test_what_each_page_says(site):
    for path, phrases in SAYS.items():
        text = text_of(site.get(path))
        assert [phrase for phrase in phrases if phrase not in text] == [], path
    assert f'href="{COMMENT}"' in site.get("/methods/tis").text
    assert f"/blob/{COMMIT}/CONTRIBUTING.md#L8" in site.get("/frameworks/verl").text
    assert f"{FAILURE}</loc>" in site.get("/sitemap.xml").text


def test_a_failure_at_my_version(site):
    found = site.get(f"/api/v1{FAILURE}?framework=verl@0.6.0").json()
    usable, *rest = found["methods"]
    assert (usable["method"], usable["basis"]) == ("tis", "abstract")
    assert usable["frameworks"][0]["settings"][0]["text"] == "algorithm.rollout_is=true"
    assert {each["method"] for each in rest} == {"cispo", "clip-higher", "twin"}
    assert [each["arxiv_id"] for each in found["unmerged_papers"]] == ["2606.27369"]
    [tracker] = found["trackers"]
    address = urlsplit(tracker["report_url"])
    assert address.path == f"/{VERL}/issues/new"
    assert "Entropy collapse" in parse_qs(address.query)["title"][0]


def test_a_symptom_leads_to_its_failure(site):
    for query, slugs in {
        "entropy collapses": ["entropy_collapse"],
        "Reward Hacking": ["reward_hacking"],
        "训推不一致": ["train_inference_mismatch"],
        "rollout_idle": ["rollout_idle"],
        "GSPO": [],
        "": [],
    }.items():
        found = site.get("/api/v1/search", params={"q": query}).json()
        assert [each["slug"] for each in found["failures"]] == slugs, query
    assert site.get("/api/v1/suggest?q=entropy+collapses").json()[0]["path"] == FAILURE
    mistyped = site.get("/failures/entropy-collapse")
    assert mistyped.status_code == 404
    assert f'href="{FAILURE}"' in mistyped.text


def test_the_table_filters_by_failure(site):
    def slugs(query):
        items = site.get(f"/api/v1/methods?failure=entropy_collapse{query}").json()["items"]
        return {each["slug"] for each in items}

    assert slugs("") == {"cispo", "clip-higher", "tis"}
    assert slugs("&scope=all") == slugs("") | {"river", "twin"}


@pytest.mark.both_databases
def test_a_failure_lists_its_newest_reports_and_links_to_all(site, engine):
    report = {"kind": ThreadKind.FAILURE_REPORT, "failures": ("entropy_collapse",)}
    set_proposals(engine, [thread(number, "open_answered", **report) for number in range(1, 104)])
    page = site.get(f"{FAILURE}?framework=verl").text
    assert ('/issues/4"' in page, '/issues/3"' in page) == (True, False)
    assert f'<a href="/api/v1{FAILURE}?framework=verl">All 103, as JSON' in page
    assert len(site.get(f"/api/v1{FAILURE}?framework=verl").json()["reports"]) == 103


@pytest.mark.both_databases
def test_the_dump_of_threads(site):
    rows = [json.loads(x) for x in site.get("/api/v1/export/threads.jsonl").text.splitlines()]
    assert {tuple(row) for row in rows} == {tuple(ListedThread.model_fields)}
    assert (rows[0]["number"], rows[0]["outcome"], rows[0]["methods"]) == (21, "declined", ["tis"])
    assert len(rows) == 6


def test_a_strangers_title_stays_text(site, engine):
    quoted = [{"path": MARKUP, "line": 1, "quote": MARKUP}]
    with engine.begin() as connection:
        connection.execute(update(ThreadFindingRow).values(title=MARKUP, deciding_url=LINK))
        changes = {"title": MARKUP, "option": MARKUP, "conflicting_paths": [MARKUP]}
        connection.execute(update(PullFindingRow).values(changes))
        connection.execute(update(ContributionRulesRow).values(places=quoted))
    for path in ["/methods/tis", "/methods/dual-clip", FAILURE, "/frameworks/verl"]:
        page = site.get(path).text
        assert "&lt;img" in page, path
        assert not [x for x in ("<img src=x", "<img src=y", 'href="javascript') if x in page], path
    dump = csv.DictReader(io.StringIO(site.get("/api/v1/export/threads.csv").text))
    assert {row["title"] for row in dump} == {f"'{MARKUP}"}


def test_the_record_costs_no_query_once_it_is_remembered(site, engine):
    pinned = {"/": 1, "/methods/twin-2602.00002": 1, "/methods/gspo": 1, "/frameworks/verl": 1}
    pinned |= {"/failures": 1, FAILURE: 1}
    statements, counts = [], {}
    event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    for path in pinned:
        site.get(path)
        statements.clear()
        site.get(f"{path}?unseen=1")
        counts[path] = len(statements)
    assert counts == pinned
