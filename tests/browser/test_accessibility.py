from tests.browser.inspection import DARK_PHONE, DESKTOP, faults, layout_faults

# Pages share their colours and parts, so axe sees each in one of the two looks.
IN_THE_LIGHT = [
    "/",
    "/search?q=gspo",
    "/methods/gspo",
    "/methods/nope",
    "/frameworks",
    "/compare?from=verl&to=trl",
    "/review",
    "/docs",
]
IN_THE_DARK = [
    "/?framework=verl@0.6.1",
    "/methods/cispo",
    "/methods/dapo",
    "/papers/2606.27369",
    "/frameworks/verl",
    "/changes",
    "/status",
]


def inspected(page, paths, inspect):
    return [(path, fault) for path in paths if page.goto(path) for fault in inspect(page)]


def test_pages_are_sound_on_a_desktop(open_page):
    assert inspected(open_page("/status", **DESKTOP), IN_THE_LIGHT, faults) == []


def test_pages_are_sound_on_a_phone(open_page):
    page = open_page("/status", **DARK_PHONE)
    assert inspected(page, IN_THE_DARK, faults) == []
    assert inspected(page, IN_THE_LIGHT, layout_faults) == []
