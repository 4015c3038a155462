"""The manual's links lead somewhere, and its examples work."""

import re
from pathlib import Path

import pytest

from uptake.catalog.loading import load_catalog
from uptake.store.revisions import latest_revision

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*/*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_to_a_page_and_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = README.read_text()
    assert [page.name for page in PAGES if f"({page.relative_to(ROOT)})" not in listed] == []


def test_operators_are_told_the_latest_revision():
    assert re.search(rf"revision\s{latest_revision()}", (ROOT / "docs/user/running.md").read_text())


def test_the_architecture_names_every_package_and_only_files_that_exist():
    page, source = (ROOT / "docs/maintainer/architecture.md").read_text(), ROOT / "src/uptake"
    packages = [path.parent.name for path in source.glob("*/__init__.py")]
    assert [name for name in packages if f"`{name}`" not in page] == []
    paths = re.findall(r"`(\w+/[\w/.]*)`", page)
    assert paths and [path for path in paths if not (source / path).exists()] == []


def test_the_catalog_examples_load(tmp_path):
    examples = blocks(ROOT / "docs/user/catalog.md", "toml")
    assert examples
    for example in examples:
        (tmp_path / "catalog.toml").write_text(example)
        assert load_catalog(tmp_path / "catalog.toml").digest != load_catalog().digest
