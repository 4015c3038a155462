import re

from playwright.sync_api import expect

from tests.support.browsing import choose


def test_type_a_name_pick_a_suggestion_and_copy_the_setting(open_page):
    page = open_page("/", permissions=["clipboard-read", "clipboard-write"])
    box = page.get_by_role("combobox", name="Search")
    box.fill("gpso")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("GSPO")
    box.press("ArrowDown")
    box.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Available in 3 of 4 frameworks")
    page.locator("#trl").get_by_role("button", name="Copy").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "importance_sampling_level=sequence"


def test_ask_about_my_version(open_page):
    page = open_page("/methods/cispo")
    choose(page.get_by_label("Your framework"), "verl")
    choose(page.get_by_label("Version"), "v0.6.1")
    expect(page.locator("#verdict")).to_have_text("Absent in verl v0.6.1.")
    page.get_by_role("link", name=re.compile("available: 0.7.0")).click()
    expect(page.locator("#verdict")).to_have_text("Available in verl v0.8.0.")
    choose(page.get_by_label("Your framework"), "trl")
    expect(page).to_have_url("/methods/cispo?framework=trl")


def test_filter_and_search_without_javascript(open_page):
    page = open_page("/", java_script_enabled=False)
    page.locator("[name=framework]").select_option("trl")
    page.locator("[name=status]").select_option("available")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("tbody th a")).to_have_text(["GSPO", "Clip-higher"])
    page.get_by_role("searchbox").fill("https://arxiv.org/pdf/2606.27369v1")
    page.get_by_role("searchbox").press("Enter")
    page.get_by_role("link", name="RiVER").click()
    expect(page.locator("#verdict")).to_contain_text("Absent from 2 of 4 frameworks")


def test_compare_from_a_frameworks_page(open_page):
    page = open_page("/frameworks/verl?version=0.6.0")
    page.get_by_role("link", name="Compare with another").click()
    choose(page.locator("[name=to]"), "verl")
    choose(page.locator("[name=to_version]"), "v0.7.0")
    expect(page.locator("#verdict")).to_contain_text("2 gained, 1 lost")
