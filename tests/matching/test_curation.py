"""Slugs and corrections."""

import pytest

from tests.support.frameworks import LOSSES, method_paper, registry, typed
from uptake.domain.errors import InputError
from uptake.pipeline.frameworks import add_framework
from uptake.store.tables.findings import CorrectionRow, MethodRow
from uptake.store.tables.ledger import SlugRow

EARLY = method_paper("2603.00001", "QLPO", "Quilted Leverage Policy Optimization", "2026-03-02")
LATE = method_paper("2603.00002", "QLPO", "Quiet Likelihood Policy Optimization", "2026-03-03")
CORRECTION = """[[corrections]]
method = "{method}"
framework = "lab/trainer"
reason = "Read in the code."
link = "https://example.org/why"
"""


def slug_of(lab, arxiv_id):
    return [row.slug for row in lab.rows(MethodRow, arxiv_id=arxiv_id)]


def test_a_slug_keeps_its_meaning_when_an_earlier_paper_or_the_catalog_wants_it(lab):
    lab.store(LATE)
    lab.run()
    lab.store(EARLY)
    lab.write_catalog('[methods.qlpo]\nname = "QLPO"\narxiv_id = "2603.00001"\n')
    lab.run()

    assert slug_of(lab, "2603.00002") == ["qlpo"]
    assert slug_of(lab, "2603.00001") == ["qlpo-2603.00001"]


def test_the_slug_of_a_method_that_the_catalog_takes_over_redirects(lab):
    lab.store(EARLY)
    lab.run()
    lab.write_catalog(
        '[methods.quilt]\nname = "Q"\narxiv_id = "2603.00001"\nformer_slugs = ["q"]\n'
    )
    lab.run()

    assert {row.slug for row in lab.rows(SlugRow, redirects_to="quilt")} == {"qlpo", "q"}


def test_leaving_the_catalog_out_and_back_changes_no_slug(lab):
    lab.store(
        method_paper("2507.18071", "GSPO", "Group Sequence Policy Optimization", "2025-07-24")
    )
    lab.framework(start="2025-08-01").commit({LOSSES: registry("gspo", "geo_mean")})
    before = lab.run()

    assert list(lab.run(catalog=False)) == ["gspo"]
    assert lab.run() == before


def test_a_correction_overrules_is_marked_and_can_be_left_out(lab):
    repository = lab.framework(start="2025-08-01")
    landing = repository.commit({LOSSES: registry("gspo")})
    repository.tag("v1.0")
    lab.write_catalog(
        CORRECTION.format(method="gspo")
        + 'status = "absent"\n'
        + CORRECTION.format(method="k3")
        + f'status = "available"\ncommit = "{landing}"\ndate = 2025-08-02\n'
        + 'first_release = "v1.0"\nsettings = { "--kl" = "2" }\n'
    )

    found = lab.run()

    assert [(slug, row.origin, typed(row)) for slug, row in found.items()] == [
        ("k3", "correction", ["--kl 2"])
    ]
    assert (list(lab.states("k3")), list(lab.states("gspo"))) == (["v1.0"], [])
    assert {row.method for row in lab.rows(CorrectionRow)} == {"gspo", "k3"}
    assert list(lab.run(corrections=False)) == ["gspo"]


def test_a_correction_lapses_when_the_code_changes_again(lab):
    repository = lab.framework(start="2025-08-01")
    landing = repository.commit({LOSSES: registry("gspo")})
    lab.write_catalog(
        CORRECTION.format(method="gspo") + f'status = "absent"\nwhile_last_change = "{landing}"\n'
    )
    assert lab.run() == {}

    repository.commit({LOSSES: None})
    repository.commit({LOSSES: registry("gspo")})

    assert list(lab.run()) == ["gspo"]


def test_a_correction_of_no_method_is_refused_and_the_findings_stay(lab):
    lab.framework(start="2025-08-01").commit({LOSSES: registry("gspo")})
    before = lab.run()
    lab.write_catalog(CORRECTION.format(method="gsop"))

    with pytest.raises(InputError, match=r"catalog\.toml.*gsop.*no method"):
        lab.run()
    assert lab.found() == before


def test_an_entry_in_another_letter_case_keeps_an_added_frameworks_findings(lab):
    lab.framework().commit({LOSSES: registry("rloo")})
    lab.run()
    lab.write_catalog('[frameworks."Lab/Trainer"]\ntitle = "Lab RL"')

    added = add_framework(lab.instance, "LAB/trainer")

    assert (added.name, added.title, lab.found().keys()) == ("lab/trainer", "Lab RL", {"rloo"})
