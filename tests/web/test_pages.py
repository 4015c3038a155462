import html
import re
from xml.etree import ElementTree

import httpx
from sqlalchemy import update

from tests.support.live_site import live_site
from tests.support.sample_findings import finish_analysis
from uptake.store.database import connect
from uptake.store.operating.source_states import record_failure
from uptake.store.tables.findings import MethodRow

SAYS = {
    "/": ["Can I use this RL method?", "GSPO", "Some answers may be out of date"],
    "/?failure=nothing": ["No method fits these filters"],
    "/methods/gspo": [
        "Available in 3 of 4 frameworks",
        "loss_mode=gspo",
        "Landed on or before 2025-07-30",
        "v0.8.0: no known issue; bug reports not read. Only detected, in commits to 2026-08-01",
        "clip_ratio_low=3e-4",
    ],
    "/methods/cispo": ["Corrected. It only names the loss.", "1 + value in verl"],
    "/methods/cispo?framework=verl@0.6.1": ["Absent in verl v0.6.1.", "First in v0.7.0."],
    "/methods/river": ["verl as of 2026-08-20", "older than the method", "Only mentioned"],
    "/methods/dapo": ["We found all 2 parts in none", "Clip-higher"],
    "/methods/tis": ["algorithm.rollout_is=true became", "No release is free of known issues"],
    "/methods/gspo?framework=verl@0.6.5": ["No such release", "verl@v0.6.1"],
    "/papers/2605.00005": ["Out of scope", "does not mention language models"],
    "/papers/2606.27369": ["General method", "83% confidence"],
    "/frameworks/verl?version=0.6.1": ["3 methods in v0.6.1", "Not in v0.6.1"],
    "/frameworks/fresh": ["has not been read yet"],
    "/compare?from=verl@0.6.0&to=verl&to_version=0.7.0": ["2 gained, 1 lost"],
    "/search?q=twin": ["Which one do you mean?", "Twins in Reward Space"],
    "/search?q=2501.99999": ["is not stored here"],
    "/review": ["Ambiguous name", "Twins in Policy Space", 'options = ["twin"]'],
}


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())


def test_what_each_page_says(sample_site):
    for path, phrases in SAYS.items():
        text = text_of(sample_site.get(path))
        assert [phrase for phrase in phrases if phrase not in text] == [], path


def test_no_link_on_the_site_is_broken(sample_site):
    waiting, seen = ["/"], {"/"}
    while waiting:
        path = waiting.pop()
        response = sample_site.get(path)
        assert response.status_code == 200, path
        if "?" in path or "text/html" not in response.headers["content-type"]:
            continue
        links = {html.unescape(x) for x in re.findall(r'(?:href|src)="(/[^"#]*)', response.text)}
        waiting += sorted(links - seen)
        seen |= links
    assert {"/methods/gspo", "/papers/2507.18071", "/review", "/api/v1/status"} <= seen


def test_an_empty_instance_says_what_to_do(visitor):
    for path in ["/", "/frameworks", "/compare", "/search?q=gspo", "/review", "/status"]:
        response = visitor.get(path)
        assert response.status_code == 200
        assert "No framework has been read yet. Run uptake sync" in text_of(response)
    assert visitor.get("/healthz").json() == {"status": "ok"}


def test_status_shows_the_last_error(sample_site, engine):
    with engine.begin() as connection:
        record_failure(connection, "code", "git fetch timed out", "huggingface/trl")
    assert "Failed today git fetch timed out" in text_of(sample_site.get("/status"))
    assert sample_site.get("/api/v1/status").json()["stale"] is True


def test_a_database_that_does_not_answer_is_a_503(tmp_path):
    (tmp_path / "folder.db").mkdir()
    with live_site(connect(f"sqlite:///{tmp_path / 'folder.db'}")) as address:
        assert httpx.get(f"{address}/healthz").json()["status"] == 503
        assert "Try again shortly" in httpx.get(address).text


def test_sitemap_and_canonical_addresses(sample_site):
    site = str(sample_site.base_url).rstrip("/")
    listed = {url[0].text for url in ElementTree.fromstring(sample_site.get("/sitemap.xml").text)}
    assert {f"{site}/methods/river", f"{site}/frameworks/trl", f"{site}/"} <= listed
    for path, canonical in {
        "/methods/gspo?framework=trl": "/methods/gspo",
        "/frameworks/volcengine/verl": "/frameworks/verl",
        "/papers/arXiv:2507.18071v2": "/papers/2507.18071",
    }.items():
        page = sample_site.get(path, follow_redirects=True).text
        assert f'<link rel="canonical" href="{site}{canonical}">' in page


def test_a_page_is_kept_only_until_the_next_analysis(sample_site, engine):
    assert sample_site.get("/methods/river").text == sample_site.get("/methods/river").text
    with engine.begin() as connection:
        connection.execute(update(MethodRow).values(summary="Ranks its samples."))
        finish_analysis(connection)
    assert "Ranks its samples." in sample_site.get("/methods/river").text


def test_the_version_list_marks_the_release_that_was_asked_for(sample_site):
    for tag in ("v0.6.0", "v0.6.1"):
        page = sample_site.get(f"/methods/gspo?framework=verl@{tag}").text
        assert re.findall(r'<option value="([^"]*)" selected', page) == ["verl", tag]
