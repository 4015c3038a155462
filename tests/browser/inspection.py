"""What any page must be free of."""

from axe_playwright_python.sync_playwright import Axe

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
DARK_PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"}
_LAYOUT_FAULTS = """() => {
    document.querySelectorAll('.rows details, .support details').forEach(each => each.open = true);
    const spills = each => each.scrollWidth > each.clientWidth + 1;
    const boxes = [document.documentElement, ...document.querySelectorAll('.rows td')];
    return boxes.filter(spills).map(each => `spills: ${each.outerHTML.slice(0, 80)}`);
}"""


def layout_faults(page):
    # The text is there before the styles are.
    page.wait_for_load_state()
    return page.evaluate(_LAYOUT_FAULTS)


def faults(page):
    """Also the serious findings of axe, which takes most of a second."""
    found = layout_faults(page)
    return found + [
        f"{each['id']}: {each['nodes'][0]['html']}"
        for each in Axe().run(page).response["violations"]
        if each["impact"] in {"serious", "critical"}
    ]
