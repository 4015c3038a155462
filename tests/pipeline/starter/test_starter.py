import lzma
import shutil
from dataclasses import replace

import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.live_site import visiting
from tests.support.papers import write_snapshot
from tests.support.repositories import Repository
from tests.support.starter import (
    FIX_TITLE,
    IGNORED,
    LANDED,
    PAPERS,
    PROPOSED,
    PULL_TITLE,
    RULE,
    build_origin,
    exported,
    method_paper,
)
from tests.support.world import findings, with_settings
from uptake.cli import main
from uptake.domain.errors import InputError
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.frameworks import add_framework, remove_framework
from uptake.pipeline.imports import import_labels, import_papers
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.audit_imports import import_traits
from uptake.pipeline.starter.build import build_starter
from uptake.pipeline.sync import sync
from uptake.queries.advisory.of_framework import framework_advisories
from uptake.queries.framework.targets import find_targets
from uptake.queries.lookup.scan import scan
from uptake.queries.snapshot import Reader
from uptake.store.database import open_database


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    return build_origin(tmp_path_factory.mktemp("origin"))


@pytest.fixture
def starter_file(origin):
    return origin.home.parent / "starter.xz"


@pytest.fixture
def new(instance, origin, starter_file):
    """An installation that has not been analysed yet, and can reach the origin's repositories."""
    return with_settings(instance, starter=True, starter_file=starter_file, git_url=origin.git_url)


@pytest.fixture
def site(engine):
    with visiting(engine) as client:
        yield client


@pytest.fixture
def api(site):
    return lambda path: site.get(f"/api/v1{path}").raise_for_status().json()


@pytest.fixture
def plain(origin, tmp_path):
    """Another installation, with the starter findings turned off."""
    settings = origin.model_copy(update={"home": tmp_path / "plain"})
    engine = open_database(settings.database)
    yield Instance(settings, engine)
    engine.dispose()


def support(api, slug, framework="trl"):
    return api(f"/methods/{slug}?framework={framework}")["frameworks"][0]


def pool_size(api):
    return sum(each["papers"] for each in api("/cohorts")["cohorts"])


def test_the_file_holds_no_prose_and_only_the_titles_that_it_may(starter_file):
    text = lzma.decompress(starter_file.read_bytes()).decode()
    left_out = [FIX_TITLE, PULL_TITLE, RULE, IGNORED.title, "We propose", "Writer", "Test Author"]
    assert [each for each in [*left_out, "return "] if each in text] == []
    assert [each for each in (LANDED.title, PROPOSED.title, "ZCRPO") if each not in text] == []


@pytest.mark.both_databases
def test_the_same_facts_give_the_same_file_from_either_database(new, starter_file, tmp_path):
    import_papers(new, write_snapshot(tmp_path / "papers.jsonl", PAPERS[::-1]))
    for name in ("slime", "trl"):
        assert sync(new, "pulls", name) == []
    built = build_starter(new, tmp_path / "again.xz")
    assert built.path.read_bytes() == starter_file.read_bytes()
    assert "verl is left out: its code has not been read." in built.warnings
    assert "slime has no pull requests: run `uptake sync pulls`." in built.warnings


def test_starter_findings_alone_build_no_file(new, tmp_path):
    analyze(new)
    with pytest.raises(InputError, match="need papers and code"):
        build_starter(new, tmp_path / "circular.xz")
    assert not (tmp_path / "circular.xz").exists()


@pytest.mark.both_databases
def test_a_new_installation_shows_them_and_has_synced_nothing(new, site, api):
    analyze(new)
    zarpo = support(api, "zarpo")
    assert (zarpo["status"], zarpo["as_of"]) == ("available", "2026-01-25")
    assert zarpo["settings"][0]["value"] == "zarpo"
    assert [fix["title"] for fix in zarpo["fixes"]] == [
        "A fix to the advantage, in trainer/losses.py"
    ]
    assert [each["number"] for each in support(api, "zbrpo")["proposals"]] == [7]
    assert support(api, "zcrpo")["status"] == "absent"
    assert support(api, "gspo", "verl")["status"] == "unknown"
    for query in ("ZCRPO", IGNORED.arxiv_id):
        assert [each["slug"] for each in api(f"/search?q={query}")["exact_methods"]] == ["zcrpo"]
    assert "ZCRPO" in site.get("/failures/entropy_collapse").text
    assert "ZCRPO, arXiv 2601.10003</h1>" in site.get(f"/papers/{IGNORED.arxiv_id}").text
    page = site.get("/frameworks/trl").text
    assert "Starter findings of 2026-01-25 stand in for TRL and slime, and for 5 papers" in page
    assert "CONTRIBUTING.md:3" in page
    assert "not synced yet" in page
    assert pool_size(api) == 3
    status = api("/status")
    assert (status["sources"], status["papers"], status["starter"]["papers"]) == ([], 0, 5)
    assert exported(new, "implementations") == exported(new, "papers") == []


def test_a_scan_finds_a_name_but_takes_no_plain_word_for_one(new):
    analyze(new)
    with Reader(new.engine).open() as snapshot:
        text = "ZCRPO and SwiftRoll use the Zeal method."
        found = scan(snapshot, text, find_targets(snapshot)).matches
    assert [each.found_as for each in found] == ["ZCRPO", "SwiftRoll"]


def test_analysis_keeps_them_and_knows_when_nothing_changed(new, api):
    analyze(new)
    before, analysed = findings(new), api("/status")["analysis"]
    analyze(new, only_if_changed=True)
    assert api("/status")["analysis"] == analysed
    analyze(new)
    assert findings(new) == before


def test_code_before_papers_loses_no_method_and_exports_none_of_theirs(new, plain, api):
    analyze(new)
    changes = api("/changes")
    for each in (new, plain):
        assert sync(each, "code", "trl") == []
    assert api("/status")["starter"]["code"] == ["THUDM/slime"]
    assert support(api, "zarpo")["fixes"][0]["title"].startswith(FIX_TITLE)
    assert support(api, "zbrpo")["status"] == "proposed"
    assert support(api, "gspo", "slime")["status"] == "available"
    # An advisory now has its commit's title, and is no news for that.
    untitled = [
        [one | {"title": ""} for one in page["items"]] for page in (changes, api("/changes"))
    ]
    assert untitled[0] == untitled[1]
    assert [each["method"] for each in exported(new, "implementations")] == ["gspo"]
    assert exported(new, "implementations") == exported(plain, "implementations")


def test_papers_replace_them_one_by_one_and_count_once(new, api, tmp_path):
    analyze(new)
    labels = tmp_path / "labels.csv"
    labels.write_text(f"arxiv_id,kind\n{PROPOSED.arxiv_id},analysis\n")
    import_labels(new, labels)
    import_papers(new, write_snapshot(tmp_path / "one.jsonl", [IGNORED]))
    assert api(f"/papers/{IGNORED.arxiv_id}")["abstract"] == IGNORED.abstract
    assert [each["arxiv_id"] for each in exported(new, "papers")] == [IGNORED.arxiv_id]
    assert (api("/status")["starter"]["papers"], pool_size(api)) == (4, 3)
    assert support(api, "zarpo")["status"] == "available"
    import_papers(new, write_snapshot(tmp_path / "all.jsonl", PAPERS))
    assert (api("/status")["starter"]["papers"], pool_size(api)) == (0, 2)


@pytest.mark.both_databases
def test_once_all_is_synced_nothing_of_them_is_left(new, plain, site, api, tmp_path):
    analyze(new)
    for each in (new, plain):
        import_papers(each, write_snapshot(tmp_path / "papers.jsonl", PAPERS))
        for name in ("trl", "slime"):
            assert sync(each, "pulls", name) == []
    assert findings(new) == findings(plain)
    assert api("/status")["starter"] is None
    assert "Starter findings" not in site.get("/").text


def test_a_finished_harvest_is_the_pool_and_every_method_keeps_its_page(new, api):
    analyze(new)
    with FakeArxiv() as arxiv:
        arxiv.add(IGNORED, modified=arxiv.today)
        assert sync(with_settings(new, arxiv_url=arxiv.url), "papers") == []
    assert pool_size(api) == 1
    assert support(api, "zarpo")["status"] == "available"


def test_a_failed_sync_takes_nothing_away(new, api, tmp_path):
    analyze(new)
    assert sync(with_settings(new, git_url=str(tmp_path / "{owner}+{name}")), "code", "trl")
    assert support(api, "zarpo")["status"] == "available"


def test_discovery_alone_rests_on_nothing_of_theirs(new, api):
    assert sync(new, "code", "trl") == []
    before = findings(new)
    analyze(new, catalog=False)
    assert (api("/methods?scope=all")["total"], pool_size(api)) == (0, 0)
    assert api("/status")["starter"] is None
    analyze(new)
    assert findings(new) == before


def test_an_earlier_namesake_does_not_take_their_slug_nor_read_as_absent(new, api, tmp_path):
    analyze(new)
    earlier = method_paper("2512.00001", "ZARPO", "Another Thing")
    earlier = replace(earlier, submitted=earlier.submitted.replace(year=2025))
    import_papers(new, write_snapshot(tmp_path / "papers.jsonl", [earlier]))
    assert api("/methods/zarpo")["arxiv_id"] == LANDED.arxiv_id
    assert support(api, "zarpo-2512.00001")["status"] == "unknown"


def test_a_slug_that_the_instance_gave_first_stands(new, api, tmp_path):
    namesake = method_paper("2512.00001", "ZARPO", "Another Thing")
    import_papers(with_settings(new, starter=False), write_snapshot(tmp_path / "p", [namesake]))
    analyze(new)
    assert support(api, "zarpo")["status"] == "unknown"
    assert support(api, f"zarpo-{LANDED.arxiv_id}")["status"] == "available"


def test_an_operators_choices_apply_to_them(new, api, tmp_path):
    catalog = tmp_path / "catalog.toml"
    catalog.write_text(
        '[[corrections]]\nmethod = "zarpo"\nframework = "huggingface/trl"\n'
        'status = "absent"\nreason = "It only has the name."\nlink = "https://example.org/1"\n'
    )
    remove_framework(with_settings(new, catalog=catalog), "slime")
    assert support(api, "zarpo")["status"] == "absent"
    assert [(e["method"], e["framework"]) for e in api("/implementations")["items"]] == [
        ("gspo", "huggingface/trl")
    ]


def test_a_file_of_another_release_is_refused_by_name(new, tmp_path):
    (other := tmp_path / "other.xz").write_bytes(lzma.compress(b'{"papers": 3}'))
    with pytest.raises(InputError, match=r"other\.xz holds no starter findings"):
        analyze(with_settings(new, starter_file=other))


def test_check_falls_back_on_them_and_export_does_not(starter_file, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("UPTAKE_HOME", str(tmp_path))
    monkeypatch.setenv("UPTAKE_STARTER", "on")
    monkeypatch.setenv("UPTAKE_STARTER_FILE", str(starter_file))

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(arguments))
        return ended.value.code, *capsys.readouterr()

    status, out, err = run("check", "ZARPO", "--framework", "trl@0.1.0")
    assert (status, "v0.1.0" in out, "as of 2026-01" in out, "Starter" in err) == (
        0,
        True,
        True,
        False,
    )
    assert "Starter findings of 2026-01-25" in run("check", "ZARPO", "--verbose")[2]
    status, out, err = run("export", "implementations")
    assert (status, out, "An export leaves them out" in err) == (0, "", True)


def test_shipped_traits_count_until_the_operator_imports_their_own(new, origin, api, tmp_path):
    def imported(instance, size, credit):
        path = tmp_path / "traits.csv"
        path.write_text(f"arxiv_id,largest_policy_b\n{LANDED.arxiv_id},{size}\n")
        import_traits(instance, path, credit)

    def large_policies():
        figure = api("/audit/traits.json")
        return figure["rows"][0]["included"]["yes"], figure["credits"]

    copy = origin.model_copy(update={"home": shutil.copytree(origin.home, tmp_path / "origin")})
    reviewing = Instance(copy, open_database(copy.database))
    imported(reviewing, 70, "A review")
    shipped = build_starter(reviewing, tmp_path / "reviewed.xz").path
    reviewing.engine.dispose()
    analyze(new := with_settings(new, starter_file=shipped))
    assert large_policies() == (1, ["A review"])
    imported(new, 1, "Our own")
    assert large_policies() == (0, ["Our own"])


def test_a_fork_finds_an_upstream_that_only_the_starter_findings_know(new, origin, tmp_path):
    fork = Repository(tmp_path / "fork")
    fork.git("pull", "--quiet", origin.git_url.format(owner="huggingface", name="trl"), "v0.1.0")
    fork.commit({"NOTES": "Ours"}, date="2026-02-01")
    add_framework(new, "acme/ours", str(fork.path))
    assert sync(new, "code", "ours") == []
    with Reader(new.engine).open() as snapshot:
        [target] = find_targets(snapshot, "ours")
        [lacked] = framework_advisories(snapshot, target).known_issues
    assert target.framework.upstream == "huggingface/trl"
    assert lacked.url.startswith("https://github.com/huggingface/trl/commit/")
