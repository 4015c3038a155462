import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browsing import choose
from tests.support.live_site import live_site
from tests.support.sample_findings import LOSS_MODE, add_sample
from tests.support.sample_record import COMMENT, add_record
from uptake.store.database import open_database

PAGES = [
    "/failures",
    "/failures/entropy_collapse",
    "/failures/entropy_collapse?framework=verl",
    "/methods/tis",
    "/frameworks/verl",
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    engine = open_database(f"sqlite:///{tmp_path_factory.mktemp('record') / 'uptake.db'}")
    add_sample(engine)
    add_record(engine)
    with live_site(engine) as address:
        yield address
    engine.dispose()


def test_from_a_symptom_to_the_setting_in_my_version(open_page):
    page = open_page("/", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("combobox", name="Search").fill("entropy collapses")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="Entropy collapse").click()
    choose(page.get_by_label("Your framework"), "verl")
    choose(page.get_by_label("Version"), "v0.7.0")
    expect(page.locator("#verdict")).to_contain_text("switch on in verl v0.7.0")
    page.locator("#cispo").get_by_role("button", name="Copy").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"{LOSS_MODE}=cispo"
    report = page.get_by_role("link", name="Report it to verl")
    expect(report).to_have_attribute("href", re.compile(r"/issues/new\?title=Entropy"))


def test_from_the_table_to_the_deciding_comment_without_javascript(open_page):
    page = open_page("/", java_script_enabled=False)
    page.locator("[name=failure]").select_option(label="Entropy collapse")
    page.locator("[name=status]").select_option("declined")
    page.get_by_role("button", name="Apply").click()
    page.locator("td.declined a").click()
    deciding = page.locator("#trl").get_by_role("link", name="The deciding comment")
    expect(deciding).to_have_attribute("href", COMMENT)


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_no_page_has_a_serious_finding_or_scrolls_sideways(open_page, width, scheme):
    page = open_page("/", viewport={"width": width, "height": 800}, color_scheme=scheme)
    for path in PAGES:
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        found = Axe().run(page).response["violations"]
        assert [x["id"] for x in found if x["impact"] in {"serious", "critical"}] == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
