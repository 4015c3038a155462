from playwright.sync_api import expect

from tests.browser.inspection import DARK_PHONE, faults
from tests.support.sample_findings import LOSS_MODE


def test_explain_a_script_after_mistyping_the_version(open_page):
    page = open_page("/", **DARK_PHONE)
    page.get_by_role("link", name="Explain").click()
    page.get_by_label("Launch script").fill(
        f'run {LOSS_MODE}=gspo \\\n algorithm.rollout_is=true "$@"'
    )
    page.get_by_label("Run with").select_option("verl")
    page.get_by_label("Version", exact=True).fill("0.6.9")
    page.get_by_label("Move to").select_option("trl")
    page.get_by_role("button", name="Explain").click()
    expect(page.get_by_role("alert")).to_contain_text("Nearest")
    page.get_by_label("Version", exact=True).fill("0.6.1")
    page.get_by_role("button", name="Explain").click()
    expect(page.locator("#verdict")).to_have_text("We found no problem in what we could check.")
    expect(page.locator(".verdict")).to_contain_text("It turns on GSPO")
    expect(page.locator("#kept")).to_contain_text("importance_sampling_level=sequence")
    assert faults(page) == []


def test_check_an_article_and_follow_a_method(open_page):
    page = open_page("/scan", **DARK_PHONE)
    page.get_by_label("Text, Markdown").fill("RiVER beats GSPO, TWIN, MPFlow and arXiv:2612.99999.")
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#verdict")).to_contain_text("1 of 2 methods")
    expect(page.locator("#out-of-scope")).to_contain_text("MPFlow")
    expect(page.locator("#ambiguous")).to_contain_text("TWIN")
    expect(page.locator("#unresolved")).to_contain_text("2612.99999")
    assert faults(page) == []
    page.get_by_role("link", name="RiVER").click()
    expect(page).to_have_url("/methods/river")
