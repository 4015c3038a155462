import pytest
from playwright.sync_api import expect

from tests.browser.inspection import DARK_PHONE, faults
from tests.support.live_site import live_site
from tests.support.sample_audit import add_pool, add_reviews, add_threads
from tests.support.sample_findings import add_sample
from uptake.store.database import open_database

LOAD_CHARTS = """() => Promise.all([...document.querySelectorAll('picture img')].map(
    image => { image.loading = 'eager'; return image.decode().then(() => image.currentSrc); }))"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    engine = open_database(f"sqlite:///{tmp_path_factory.mktemp('audit') / 'uptake.db'}")
    for add in (add_sample, add_pool, add_threads, add_reviews):
        add(engine)
    with live_site(engine) as address:
        yield address
    engine.dispose()


def test_every_chart_loads_in_the_readers_colours(open_page):
    page = open_page("/audit", **DARK_PHONE)
    charts = page.evaluate(LOAD_CHARTS)
    assert len(charts) == 10
    assert all(each.endswith(".dark.svg") for each in charts)
    assert faults(page) == []


def test_a_reader_narrows_the_scope_and_follows_a_count_without_scripts(open_page):
    page = open_page("/audit", java_script_enabled=False)
    page.get_by_label("verl", exact=True).uncheck()
    page.get_by_label("Window, in days").fill("200")
    page.get_by_role("button", name="Recompute").click()
    page.locator("#cohorts").get_by_role("row", name="2025Q3").get_by_role("link").last.click()
    assert page.locator("h1").inner_text().endswith("2025Q3 included within 200 days")
    page.get_by_role("link", name="A Slow Start").click()
    expect(page.locator("main")).to_contain_text("has 7B parameters", use_inner_text=True)
