import datetime as dt

import pytest
from lxml import etree

from tests.support.fake_github import FakeGitHub
from tests.support.live_site import visiting
from tests.support.papers import write_snapshot
from tests.support.pull_requests import NAME
from tests.support.starter import LANDED, method_paper
from tests.support.world import losses, released_framework, track_only, with_settings
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.frameworks import add_framework, remove_framework
from uptake.pipeline.imports import import_papers
from uptake.pipeline.sync import sync

ATOM = {"a": "http://www.w3.org/2005/Atom"}
CORRECTION = (
    '[[corrections]]\nmethod = "gspo"\nframework = "acme/trainer"\n{}\n'
    'reason = "We looked."\nlink = "https://example.org/1"\n'
)


@pytest.fixture
def repository(instance):
    repository = released_framework(instance, methods={"gspo", "zarpo"})
    track_only(instance, NAME)
    assert sync(instance, "code") == []
    return repository


@pytest.fixture
def site(engine, repository):
    with visiting(engine) as client:
        yield client


@pytest.fixture
def with_catalog(instance, tmp_path):
    def analyze_with(text):
        (tmp_path / "catalog.toml").write_text(text)
        edited = with_settings(instance, catalog=tmp_path / "catalog.toml")
        analyze(edited, accepted={NAME: ["gspo"]})

    return analyze_with


def changes(site, **filters):
    return site.get("/api/v1/changes", params=filters).raise_for_status().json()


def titles(site, **filters):
    return [each["title"] for each in changes(site, **filters)["items"]]


def feed(site, path="/feed.atom"):
    """Titles by id."""
    response = site.get(path, follow_redirects=True).raise_for_status()
    assert response.headers["content-type"].startswith("application/atom+xml")
    return {
        entry.findtext("a:id", namespaces=ATOM): entry.findtext("a:title", namespaces=ATOM)
        for entry in etree.fromstring(response.content).findall("a:entry", ATOM)
    }


def add_paper(instance, tmp_path, paper=LANDED):
    import_papers(instance, write_snapshot(tmp_path / "papers.jsonl", [paper]))


def test_a_methods_life_is_told_in_order(instance, repository, site):
    repository.commit(losses(), "Drop the losses (#2)", "2026-02-01")
    repository.tag("v0.2.0")
    repository.commit(losses("gspo"), "Bring it back (#3)", "2026-03-01")
    sync(instance, "code")
    assert [(each["date"], each["title"]) for each in changes(site)["items"]] == [
        ("2026-03-01", "GSPO returned to trainer"),
        ("2026-02-01", "GSPO is no longer in trainer v0.2.0"),
        ("2026-02-01", "GSPO was removed from trainer"),
        ("2026-01-10", "GSPO was released in trainer v0.1.0"),
        ("2026-01-10", "GSPO landed in trainer"),
    ]
    assert titles(site, kind="removed") == ["GSPO was removed from trainer"]
    assert titles(site, date_from="2026-02-02") == ["GSPO returned to trainer"]
    first = changes(site, limit=3)
    assert titles(site, limit=3) + titles(site, cursor=first["next_cursor"]) == titles(site)
    assert set(feed(site)) == {f"urn:uuid:{each['id']}" for each in changes(site)["items"]}
    assert "GSPO returned to trainer" in site.get("/changes").text


@pytest.mark.both_databases
def test_a_poller_gets_an_old_event_that_was_found_late_and_only_once(instance, site, tmp_path):
    since = changes(site)["next_since"]
    analyze(instance)
    assert titles(site, since=since) == []
    add_paper(instance, tmp_path)
    late = changes(site, since=since)
    assert {(each["method"], each["date"]) for each in late["items"]} == {("zarpo", "2026-01-10")}
    assert titles(site, since=late["next_since"]) == []
    assert titles(site, since=dt.date.today() + dt.timedelta(days=2)) == []
    assert len(titles(site, since="2026-02-01")) == 4
    assert next(iter(feed(site).values())).startswith("ZARPO")


def test_leaving_out_the_catalog_hides_events_and_changes_none(instance, site, tmp_path):
    add_paper(instance, tmp_path)
    before = site.get("/feed.atom").text
    analyze(instance, catalog=False)
    assert {title.split()[0] for title in feed(site).values()} == {"ZARPO"}
    analyze(instance)
    assert site.get("/feed.atom").text == before


def test_ids_follow_a_slug_that_is_redirected(instance, site, with_catalog, tmp_path):
    add_paper(instance, tmp_path)
    before, since = feed(site, "/methods/zarpo/feed.atom"), changes(site)["next_since"]
    with_catalog(f'[methods.zonal]\nname = "ZARPO"\narxiv_id = "{LANDED.arxiv_id}"\n')
    moved = site.get("/methods/zarpo/feed.atom")
    assert (moved.status_code, moved.headers["location"]) == (301, "/methods/zonal/feed.atom")
    assert feed(site, "/methods/zonal/feed.atom") == before != {}
    assert titles(site, since=since) == []
    assert {each["method"] for each in changes(site, method="zarpo")["items"]} == {"zonal"}
    assert site.get("/methods/zarpo/badge.svg").headers["location"] == "/methods/zonal/badge.svg"


@pytest.mark.both_databases
def test_a_withdrawn_finding_is_retracted_and_can_come_back(instance, site, with_catalog):
    before, since = feed(site), changes(site)["next_since"]
    with_catalog(CORRECTION.format('status = "absent"'))
    assert titles(site) == []
    assert "GSPO landed" not in site.get("/changes").text
    assert feed(site) == {key: f"Withdrawn: {title}" for key, title in before.items()}
    retracted = changes(site, since=since)
    assert [each["withdrawn"] for each in retracted["items"]] == [True, True]
    analyze(instance)
    assert feed(site) == before
    assert len(titles(site, since=retracted["next_since"])) == 2


def test_a_new_landing_date_amends_the_entry(site, with_catalog):
    before = changes(site, kind="landed")
    with_catalog(CORRECTION.format("date = 2026-01-08"))
    [amended] = changes(site, since=before["next_since"])["items"]
    assert (amended["id"], amended["date"]) == (before["items"][0]["id"], "2026-01-08")


def test_a_framework_that_is_no_longer_tracked_retracts_nothing(instance, site):
    before = site.get("/feed.atom").text
    remove_framework(instance, NAME)
    assert feed(site) == {}
    add_framework(instance, NAME)
    assert feed(site) == {}
    sync(instance, "code")
    assert site.get("/feed.atom").text == before


def test_a_proposal_and_its_outcome_are_two_events(instance, site):
    with FakeGitHub() as github:
        remote = github.repository(NAME)
        remote.thread(5, "Please support CISPO", at=60)
        remote.thread(6, "Add SAPO loss", at=120, pull=True)
        remote.close(6, at=180, by="keeper", merged=True)
        assert sync(with_settings(instance, github_url=github.url), "threads") == []
    assert titles(site, method="cispo") == ["CISPO was proposed for trainer"]
    assert titles(site, method="sapo") == [
        "A proposal of SAPO for trainer was merged",
        "SAPO was proposed for trainer",
    ]


@pytest.mark.both_databases
def test_each_feed_has_only_its_subject(instance, site, tmp_path):
    add_paper(instance, tmp_path, method_paper("2601.10001", "ZARPO", "No Entropy Collapse"))

    def names(path):
        return {title.split()[0] for title in feed(site, f"{path}/feed.atom").values()}

    assert names("/frameworks/trainer") == names(f"/frameworks/{NAME}") == {"GSPO", "ZARPO"}
    assert names("/methods/gspo") == {"GSPO"}
    assert names("/failures/entropy_collapse") == {"ZARPO"}
    assert names("/methods/cispo") == set()
    for path in ("/methods/none", "/frameworks/none", "/failures/none"):
        assert site.get(f"{path}/feed.atom").status_code == 404
    for query in ("since=yesterday", "framework=trainer@0.1.0", "cursor=%25"):
        assert site.get(f"/api/v1/changes?{query}").status_code in (400, 422)
    for since in ("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"):
        assert site.get("/changes", params={"since": since}).status_code == 200


def test_a_name_stays_text_in_a_feed_and_a_badge(site, with_catalog):
    with_catalog('[methods.gspo]\nname = "<b>G&\\"S\\u0008PO</b>"\naliases = ["GSPO"]\n')
    assert '<b>G&"S\ufffdPO</b> landed in trainer' in feed(site).values()
    badge = etree.fromstring(site.get("/methods/gspo/badge.svg").content)
    assert next(badge.iter("{*}text")).text == '<b>G&"S\ufffdPO</b>'
