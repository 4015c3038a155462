import csv
import io
import json
import re
from pathlib import Path

PROBLEMS = {
    "/methods/nope": (404, "not-found"),
    "/papers/2501.99999": (404, "not-found"),
    "/papers/banana": (404, "not-found"),
    "/export/secrets.csv": (404, "not-found"),
    "/nope": (404, "not-found"),
    "/frameworks/nope": (404, "unknown-framework"),
    "/check?q=gspo&framework=verl@9": (404, "unknown-version"),
    "/check": (422, "invalid-request"),
    "/check?q=" + "a" * 401: (422, "invalid-request"),
    "/lookup?" + "q=a&" * 101: (422, "invalid-request"),
    "/methods?limit=501": (422, "invalid-request"),
    "/methods?status=maybe": (422, "invalid-request"),
    "/methods?version=1.0": (422, "invalid-request"),
    "/check?q=gspo&version=1.0": (422, "invalid-request"),
    "/check?q=gspo&framework=verl@0.6.1&version=0.7.0": (422, "invalid-request"),
    "/changes?framework=verl&version=0.6.1": (422, "invalid-request"),
    "/cohorts?framework=verl": (422, "invalid-request"),
    "/methods?tier=core": (422, "invalid-request"),
    "/check?q=gspo&framwork=verl": (422, "invalid-request"),
    "/check?q=gspo&framework=verl&framework=trl": (422, "invalid-request"),
    "/review?framework=verl@0.6.1": (422, "invalid-request"),
    "/implementations?method=nope": (404, "not-found"),
    "/papers?cursor=%21": (422, "invalid-request"),
    "/papers?cursor=AA": (422, "invalid-request"),
    "/methods/a%00b": (400, "invalid-request"),
    "/search?q=" + "a" * 17_000: (414, "invalid-request"),
}


def walk(site, path, **filters):
    items, cursor = [], ""
    while cursor is not None:
        page = site.get(f"/api/v1/{path}", params=filters | {"cursor": cursor}).json()
        items, cursor = items + page["items"], page["next_cursor"]
    return items


def test_every_documented_example_answers(sample_site):
    paths = sample_site.get("/openapi.json").json()["paths"]
    examples = [each.get("get", {}).get("x-example") for each in paths.values()]
    manual = (Path(__file__).parents[2] / "docs/user/api.md").read_text()
    examples += re.findall(r"http://127\.0\.0\.1:8000(/api/[^'\s]+)", manual)
    statuses = {each: sample_site.get(each).status_code for each in examples if each}
    assert len(statuses) > 15
    assert statuses == dict.fromkeys(statuses, 200)


def test_a_version_counts_however_it_is_given(sample_site):
    for path in (
        "/api/v1/check?q=CISPO&",
        "/api/v1/lookup?q=CISPO&",
        "/api/v1/scan?text=CISPO&",
        "/api/v1/implementations?",
        "/methods/cispo/badge.svg?",
    ):
        apart, joined, branch = (
            sample_site.get(f"{path}framework=verl{version}").text
            for version in ("&version=0.6.1", "@0.6.1", "")
        )
        assert apart == joined != branch, path


def test_badges_and_feeds_refuse_a_filter_that_they_lack(sample_site):
    statuses = {
        "/methods/cispo/badge.svg?framework=verl&release=0.6.1": 422,
        "/methods/cispo/badge.svg?framework=verl&v=2": 200,
        "/feed.atom?framework=verl&version=0.6.1": 422,
    }
    assert {path: sample_site.get(path).status_code for path in statuses} == statuses


def test_implementations_are_those_of_the_release_and_of_any_name(sample_site):
    assert walk(sample_site, "implementations", framework="verl", method="CISPO")
    assert not walk(sample_site, "implementations", framework="verl@0.6.1", method="CISPO")


def test_an_empty_query_keeps_its_place_in_a_lookup(sample_site):
    results = sample_site.get("/api/v1/lookup?q=GSPO&q=&q=CISPO&framework=").json()["results"]
    assert [result["outcome"] for result in results] == ["available", "not_found", "available"]


def test_errors_are_problem_details(sample_site):
    for path, (status, code) in PROBLEMS.items():
        response = sample_site.get(f"/api/v1{path}")
        assert response.headers["content-type"] == "application/problem+json", path
        problem = response.json()
        assert (response.status_code, problem["status"]) == (status, status), path
        assert problem["type"] == f"/docs#{code}", path
    assert sample_site.post("/api/v1/methods").json()["status"] == 405


def test_paging_gives_each_item_once(sample_site):
    lists = [("papers", {}), ("implementations", {}), ("review", {})]
    orders = ["adoption", "name", "published", "landed"]
    lists += [("methods", {"scope": "all", "sort": order}) for order in orders]
    for path, filters in lists:
        whole = walk(sample_site, path, **filters)
        assert whole and walk(sample_site, path, limit=2, **filters) == whole


def test_filters_and_sorting(sample_site):
    def methods(**filters):
        return [each["slug"] for each in walk(sample_site, "methods", **filters)]

    assert methods()[0] == "gspo"
    assert methods(sort="landed")[0] == "cispo"
    assert methods(framework="verl@0.5.0", status="available") == ["old-loss"]
    assert methods(framework="verl", version="0.8.0", status="removed") == ["old-loss"]
    assert methods(failure="entropy_collapse", status="") == ["clip-higher"]
    assert methods(component="ratio") == ["gspo"]
    assert "river" in set(methods(scope="all")) - set(methods())
    assert [each["arxiv_id"] for each in walk(sample_site, "papers", in_pool=False)] == [
        "2605.00005"
    ]
    recent = walk(sample_site, "implementations", framework="verl", since="2025-09-01")
    assert [each["method"] for each in recent] == ["cispo"]


def test_a_batch_keeps_its_order(sample_site):
    response = sample_site.get("/api/v1/lookup?q=cispo&q=zzzz&q=gspo&q=twin&framework=verl@0.6.1")
    outcomes = [each["outcome"] for each in response.json()["results"]]
    assert outcomes == ["unavailable", "not_found", "available", "ambiguous"]


def test_etags_head_and_cors(sample_site):
    for path in ["/api/v1/methods/gspo", "/api/v1/export/papers.csv", "/", "/static/base.css"]:
        first = sample_site.get(path, headers={"Origin": "https://example.org"})
        assert first.headers["access-control-allow-origin"] == "*"
        again = sample_site.get(path, headers={"If-None-Match": f'"x", {first.headers["etag"]}'})
        assert (again.status_code, again.content) == (304, b"")
        assert sample_site.get(path, headers={"If-None-Match": '"x"'}).content == first.content
        head = sample_site.head(path)
        assert (head.status_code, head.headers["etag"]) == (200, first.headers["etag"])


def test_dumps_hold_the_same_rows_as_the_lists(sample_site):
    for name in ["implementations", "papers"]:
        listed = walk(sample_site, name)
        lines = sample_site.get(f"/api/v1/export/{name}.jsonl").text.splitlines()
        assert [json.loads(line) for line in lines] == listed
        rows = list(csv.DictReader(io.StringIO(sample_site.get(f"/api/v1/export/{name}.csv").text)))
        assert [row["arxiv_id"] for row in rows] == [each["arxiv_id"] or "" for each in listed]
        assert list(rows[0]) == list(listed[0])


def test_a_former_slug_redirects_with_its_query(sample_site):
    for folder in ["/methods", "/api/v1/methods"]:
        for slug in ["sequence-po", "GSPO"]:
            response = sample_site.get(f"{folder}/{slug}?framework=verl")
            assert response.status_code == 301
            assert response.headers["location"] == f"{folder}/gspo?framework=verl"
