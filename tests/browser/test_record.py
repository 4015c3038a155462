import re

import pytest
from playwright.sync_api import expect

from tests.browser.inspection import DARK_PHONE, faults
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


def test_back_keeps_the_picker_with_the_answer(open_page):
    page = open_page("/failures/entropy_collapse?framework=verl@0.6.1")
    choose(page.get_by_label("Version"), "v0.7.0")
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("in verl v0.6.1")
    expect(page.get_by_label("Version")).to_have_value("v0.6.1")


def test_from_the_table_to_the_deciding_comment_without_javascript(open_page):
    page = open_page("/", java_script_enabled=False)
    page.locator("[name=failure]").select_option(label="Entropy collapse")
    page.locator("[name=status]").select_option("declined")
    page.get_by_role("button", name="Apply").click()
    page.locator("td.declined a").click()
    deciding = page.locator("#trl").get_by_role("link", name="The deciding comment")
    expect(deciding).to_have_attribute("href", COMMENT)


def test_the_records_pages_are_sound(open_page):
    page = open_page("/failures", **DARK_PHONE)
    for path in PAGES:
        page.goto(path)
        assert faults(page) == [], path
