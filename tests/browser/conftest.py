import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.live_site import live_site
from tests.support.requirements import missing
from tests.support.sample_findings import add_sample
from uptake.store.database import open_database

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")

# As long as Playwright waits for an action. A busy machine can miss its default of 5 seconds.
expect.set_options(timeout=30_000)


# Playwright runs an event loop while it is open, so it must close before other packages' tests.
@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None) or missing("Chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as it:
        yield it


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    engine = open_database(f"sqlite:///{tmp_path_factory.mktemp('site') / 'uptake.db'}")
    add_sample(engine)
    with live_site(engine) as address:
        yield address
    engine.dispose()


@pytest.fixture
def open_page(browser, address):
    """Opens a page, and fails the test if a script throws, or anything is blocked or foreign."""
    contexts, faults = [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(base_url=address, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
