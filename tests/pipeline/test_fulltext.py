import datetime as dt

import pytest
from sqlalchemy import update

from tests.support.fake_arxiv import TRUNCATED, WEB_PAGE, FakeArxiv, Reply
from tests.support.papers import make_paper, write_snapshot
from tests.support.sample_audit import add_pool, page, rejudge
from tests.support.sample_findings import add_sample
from uptake.pipeline.audit_imports import import_reports, import_traits
from uptake.pipeline.fulltext import sync_fulltext
from uptake.pipeline.imports import import_papers
from uptake.sources.arxiv.html import crawl_manners
from uptake.store.audit import load_pool, load_reports, load_traits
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


def test_it_stops_at_a_refusal_and_goes_on_from_there(instance, arxiv):
    arxiv.faults += [WEB_PAGE, None, Reply(403, "No")]
    [failure] = sync_fulltext(arxiv.attach(instance))
    first, again, refused = asked(arxiv)
    assert first == again
    assert "HTTP 403" in failure
    assert sync_fulltext(arxiv.attach(instance)) == []
    assert asked(arxiv)[0] == refused


def test_the_real_host_gets_its_crawl_delay():
    assert crawl_manners(None).delay == 15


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
