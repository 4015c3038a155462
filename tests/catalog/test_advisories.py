import pytest

from uptake.catalog.advisories.loading import SHIPPED, load_advisories
from uptake.catalog.loading import load_catalog
from uptake.domain.errors import InputError

ENTRY = """
[[advisories]]
framework = "verl"
commit = "2eb020aa9"
summary = "Ours."
effect = "silent"
kind = "fix"
area = "loss"
"""


def test_each_shipped_file_is_of_a_tracked_framework_and_names_known_methods():
    catalog = load_catalog()
    read = [load_advisories(framework, catalog) for framework in catalog.frameworks]
    assert sum(bool(commits.since) for commits in read) == len(list(SHIPPED.glob("*.toml")))
    entries = [entry for commits in read for entry in commits.entries.values()]
    assert {slug for entry in entries for slug in entry.methods} <= catalog.methods.keys()


def test_an_operator_overrules_our_entry_or_dismisses_it(tmp_path):
    (path := tmp_path / "catalog.toml").write_text(
        ENTRY + '[[harmless]]\nframework = "verl"\ncommit = "8ed5bafc0"'
    )
    catalog = load_catalog(path)
    verl = next(framework for framework in catalog.frameworks if framework.is_called("verl"))
    assert load_advisories(verl, load_catalog()).entry("8ed5bafc0")
    read = load_advisories(verl, catalog)
    assert read.entry("2eb020aa98b7e90b").summary == "Ours."
    assert read.entry("8ed5bafc0") is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENTRY.replace('"silent"', '"bad"'), "effect"),
        (ENTRY.replace("2eb020aa9", "2eb"), "commit"),
        (ENTRY + "when = { beta = { over = 1 } }", "'over' is none of"),
        (ENTRY + "when = { beta = { above = [1] } }", "beta"),
    ],
)
def test_a_mistake_names_its_entry(tmp_path, text, cause):
    (path := tmp_path / "catalog.toml").write_text(text)
    with pytest.raises(InputError, match=f"advisories number 1.*{cause}"):
        load_catalog(path)
