"""Pages keep their place."""

from playwright.sync_api import expect

from tests.support.browsing import choose

COMPARISON = "/compare?from=verl@0.6.0&to=verl@0.7.0"
IS_ON_TOP = """() => {
    const box = document.activeElement.getBoundingClientRect();
    return document.activeElement.contains(document.elementFromPoint(box.x + 4, box.y + 4));
}"""


def test_the_pickers_and_links_agree_with_the_answer(open_page):
    page = open_page("/methods/cispo?framework=verl@0.6.1")
    choose(page.get_by_label("Version"), "v0.7.0")
    page.go_back()
    expect(page.locator("#verdict")).to_have_text("Absent in verl v0.6.1.")
    expect(page.get_by_label("Version")).to_have_value("v0.6.1")

    for path, field in {"/?framework=verl@0.6.1": "version", COMPARISON: "from_version"}.items():
        page.goto(path)
        picker = page.locator(f"[name={field}]")
        shown = picker.input_value()
        choose(picker, "v0.8.0")
        page.go_back()
        expect(picker).to_have_value(shown)

    framework, version = page.locator("[name=to]"), page.locator("[name=to_version]")
    framework.press("ArrowDown")
    expect(version).to_be_disabled()
    expect(version).to_have_value("")
    # A browser that kept the page whole shows it again as it was left.
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(framework).to_have_value("verl")
    expect(version).to_be_enabled()
    expect(version).to_have_value("v0.7.0")

    page.get_by_role("link", name="CISPO").click()
    expect(page.locator("#verdict")).to_have_text("Available in verl v0.7.0.")
    page.goto("/frameworks/verl")
    page.locator(".records li", has_text="gained").get_by_role("link", name="CISPO").click()
    expect(page.locator("#verdict")).to_have_text("Available in verl v0.7.0.")


def test_a_comparison_hands_both_releases_to_explain(open_page):
    page = open_page(COMPARISON)
    page.get_by_role("link", name="Check my config").click()
    for name, value in {"framework": "verl", "version": "v0.6.0", "to_version": "v0.7.0"}.items():
        expect(page.locator(f"[name={name}]")).to_have_value(value)


def test_the_frame_and_the_table_fit_a_desktop_and_a_phone(open_page):
    page = open_page("/methods/gspo", viewport={"width": 1200, "height": 250})
    assert page.locator(".masthead").bounding_box()["height"] < 70

    page.goto("/")
    expect(page.locator(".stale")).to_have_count(1)
    links = page.locator(".matrix tbody a")
    links.last.focus()
    for _ in range(links.count() - 1):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(IS_ON_TOP)

    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".matrix .since").first).to_be_visible()
