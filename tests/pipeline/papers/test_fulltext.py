import datetime as dt

import pytest
from sqlalchemy import delete, update

from tests.support.fake_arxiv import TRUNCATED, WEB_PAGE, FakeArxiv, Reply
from tests.support.papers import make_paper, write_snapshot
from tests.support.pauses import let_pass, now, says_until
from tests.support.sample_audit import add_pool, page, rejudge
from tests.support.sample_findings import add_sample
from uptake.domain.errors import SourceError
from uptake.pipeline.imports import import_papers
from uptake.pipeline.papers.audit_imports import import_reports, import_traits
from uptake.pipeline.papers.fulltext import sync_fulltext
from uptake.pipeline.papers.sync import sync_papers
from uptake.sources.arxiv.html import crawl_policy
from uptake.store.findings.audit import load_pool, load_reports, load_traits
from uptake.store.tables.audit import FullTextRow

GSPO, REPORT = "2507.18071", "2509.00001"


@pytest.fixture
def arxiv(instance):
    add_sample(instance.engine)
    add_pool(instance.engine)
    with FakeArxiv() as fake:
        fake.add(make_paper("2503.14476"), html=page(("Setup", "We train a 32B model.")))
        fake.add(make_paper(GSPO), html=page(("Setup", "We train Qwen3-30B-A3B.")))
        report = page(("Training", "We train a 400B model. We adopt GSPO."))
        fake.add(make_paper(REPORT), html=report)
        yield fake


def asked(arxiv):
    ids = [each.path.removeprefix("/html/") for each in arxiv.requests]
    arxiv.requests.clear()
    return ids


def usual_order(instance, arxiv):
    sync_fulltext(instance)
    with instance.engine.begin() as connection:
        connection.execute(delete(FullTextRow))
    return asked(arxiv)


@pytest.mark.both_databases
def test_it_reads_included_papers_the_sample_and_reports_once(instance, arxiv):
    assert sync_fulltext(arxiv.attach(instance)) == []
    ids = asked(arxiv)
    assert {GSPO, REPORT, "2507.00001"} <= set(ids)
    assert not {"2508.00002", "2606.27369"} & set(ids)
    rejudge(instance.engine)
    with instance.engine.connect() as connection:
        traits, [report] = load_traits(connection)[GSPO], load_reports(connection)
    assert (traits.largest_policy_b, traits.size_basis, traits.companies) == (30, "full_text", ())
    assert [(each.method, each.usage) for each in report.statements] == [("gspo", "used")]
    sync_fulltext(arxiv.attach(instance))
    assert asked(arxiv) == []


@pytest.mark.both_databases
def test_a_missing_or_cut_page_is_asked_for_again_after_a_month(instance, arxiv):
    arxiv.faults += [Reply(share=0.97)]
    sync_fulltext(arxiv.attach(instance))
    first = asked(arxiv)
    with instance.engine.begin() as connection:
        long_ago = dt.datetime.now(dt.UTC) - dt.timedelta(days=31)
        connection.execute(update(FullTextRow).values(fetched_at=long_ago))
    arxiv.faults += [TRUNCATED]
    sync_fulltext(arxiv.attach(instance))
    assert set(first) - set(asked(arxiv)) == {GSPO, REPORT}
    rejudge(instance.engine)
    with instance.engine.connect() as connection:
        assert load_traits(connection)["2503.14476"].largest_policy_b == 32


def test_a_403_stops_the_harvest_for_hours_and_full_texts_for_a_day(instance, arxiv):
    instance, began = arxiv.attach(instance), now()
    arxiv.faults += [WEB_PAGE, None, Reply(403, "No")]
    [failure] = sync_fulltext(instance)
    first, again, refused = asked(arxiv)
    assert first == again
    assert "HTTP 403" in failure and says_until(failure, began, days=1)
    with pytest.raises(SourceError, match="not asked again"):
        sync_papers(instance, ())

    let_pass(instance.engine, hours=6)
    assert says_until(sync_fulltext(instance)[0], began, hours=18)
    assert asked(arxiv) == []
    sync_papers(instance, ())

    let_pass(instance.engine, hours=18)
    assert sync_fulltext(instance) == []
    assert asked(arxiv)[-1] == refused


def test_a_403_on_the_harvest_stops_full_texts_and_costs_none_its_place(instance, arxiv):
    instance = arxiv.attach(instance)
    order = usual_order(instance, arxiv)
    arxiv.faults += [Reply(403, "No")]
    with pytest.raises(SourceError, match="HTTP 403"):
        sync_papers(instance, ())
    [failure] = sync_fulltext(instance)
    assert "not asked again" in failure and asked(arxiv) == ["/oai"]
    let_pass(instance.engine, hours=6)
    assert sync_fulltext(instance) == [] and asked(arxiv) == order


def test_pages_that_always_fail_starve_no_other(instance, arxiv):
    instance = arxiv.attach(instance)
    order = usual_order(instance, arxiv)
    broken, mended, sound = order[:3], order[3], order[4:]
    for arxiv_id in [*broken, mended]:
        arxiv.add(make_paper(arxiv_id), html=WEB_PAGE.body)

    def papers_tried():
        assert sync_fulltext(instance)
        return list(dict.fromkeys(asked(arxiv)))

    assert papers_tried() == broken
    assert papers_tried() == [mended, *sound, *broken]
    arxiv.add(make_paper(mended), html=page(("Setup", "We train a 7B model.")))
    assert papers_tried() == [mended, *broken]
    assert papers_tried() == broken


def test_the_real_host_gets_its_crawl_delay():
    assert crawl_policy(None).delay == 15


@pytest.mark.both_databases
def test_reviews_apply_once_their_paper_is_stored(instance, tmp_path):
    (traits := tmp_path / "traits.csv").write_text("arxiv_id,largest_policy_b\n2507.00001,70\n")
    (reports := tmp_path / "r.csv").write_text("arxiv_id,methods,usage\n2507.00001,gspo,yes\n")
    assert [import_traits(instance, traits, "Me").changed for _ in range(2)] == [1, 0]
    assert [import_reports(instance, reports, "Me").changed for _ in range(2)] == [1, 0]
    import_papers(instance, write_snapshot(tmp_path / "papers.jsonl", [make_paper()]))
    with instance.engine.connect() as connection:
        assert [paper.arxiv_id for paper in load_pool(connection)] == ["2507.00001"]
        assert load_traits(connection)["2507.00001"].largest_policy_b == 70
        [report] = load_reports(connection)
    assert (report.name, report.credit, report.statements[0].method) == ("A Paper", "Me", "gspo")
