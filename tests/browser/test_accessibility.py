import pytest
from axe_playwright_python.sync_playwright import Axe

PAGES = [
    "/",
    "/?framework=verl@0.6.1",
    "/search?q=gspo",
    "/methods/gspo",
    "/methods/cispo",
    "/methods/dapo",
    "/methods/nope",
    "/papers/2606.27369",
    "/frameworks",
    "/frameworks/verl",
    "/compare?from=verl&to=trl",
    "/changes",
    "/review",
    "/status",
    "/docs",
]
OPEN_DETAILS = "document.querySelectorAll('.support details').forEach(each => each.open = true)"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_no_page_has_a_serious_finding_or_scrolls_sideways(open_page, width, scheme):
    page = open_page("/", viewport={"width": width, "height": 800}, color_scheme=scheme)
    faults = []
    for path in PAGES:
        page.goto(path)
        page.evaluate(OPEN_DETAILS)
        faults += [
            (path, each["id"], each["nodes"][0]["html"])
            for each in Axe().run(page).response["violations"]
            if each["impact"] in {"serious", "critical"}
        ]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((path, "scrolls sideways"))
    assert faults == []
