"""Linking options to papers that the catalog does not know."""

from dataclasses import replace

import pytest

from tests.support.frameworks import LOSSES, flags, method_paper, registry, typed
from uptake.domain.errors import InputError
from uptake.store.tables.findings import MethodRow, ReviewItemRow

QUILT = method_paper("2603.00001", "QLPO", "Quilted Leverage Policy Optimization", "2026-03-02")
QUIET = method_paper("2603.00002", "QLPO", "Quiet Likelihood Policy Optimization", "2026-03-03")
LINK = "https://arxiv.org/abs/2603.00001"
LATER = "2026-04-01"


def papers_found(lab, framework="lab/trainer"):
    sources = {row.slug: row.arxiv_id for row in lab.rows(MethodRow)}
    return {sources[slug] for slug in lab.found(framework)}


def test_an_uncited_name_that_one_paper_coins_is_enough(lab):
    lab.store(QUILT)
    lab.framework(start=LATER).commit({LOSSES: registry("qlpo")})

    assert lab.run()["qlpo"].origin == "discovery"


def test_the_paper_may_arrive_after_the_code_was_read(lab):
    lab.framework(start=LATER).commit({LOSSES: registry("qlpo")})
    assert lab.run() == {}

    lab.store(QUILT)

    assert list(lab.run()) == ["qlpo"]


@pytest.mark.parametrize("note", ["See arXiv:2603.00002.", "Quiet Likelihood Policy Optimization."])
def test_a_shared_acronym_is_decided_by_citation_or_expansion(lab, note):
    lab.store(QUILT, QUIET)
    lab.framework(start=LATER).commit({LOSSES: registry("qlpo", note=note)})

    assert list(lab.run()) == ["qlpo-2603.00002"]


def test_a_toss_up_claims_nothing_and_its_catalog_lines_settle_it(lab):
    lab.store(QUILT, QUIET)
    lab.framework(start=LATER).commit({LOSSES: registry("qlpo")})

    assert lab.run() == {}
    [item] = lab.rows(ReviewItemRow)
    assert (item.doubt, item.candidates) == ("ambiguous_name", ["2603.00001", "2603.00002"])

    lab.write_catalog(item.catalog_lines.split("\n\n")[-1])
    lab.run()
    assert papers_found(lab) == {"2603.00002"}
    assert lab.rows(ReviewItemRow) == []


def test_a_new_value_beside_known_methods_is_queued_until_it_is_dismissed(lab):
    lab.framework(start=LATER).commit({LOSSES: registry("vanilla", "gspo", "zigzag")})
    lab.run()
    [item] = lab.rows(ReviewItemRow)
    assert (item.doubt, item.option) == ("unknown_option", "register_policy_loss=zigzag")

    lab.write_catalog(item.catalog_lines.split("\n\n")[0])
    lab.run()

    assert lab.rows(ReviewItemRow) == []


def test_offered_lines_follow_one_another_and_settle_their_own_framework_alone(lab):
    lab.store(QUILT, QUIET)
    for name in ("lab/trainer", "lab/other"):
        lab.framework(name, start=LATER).commit({LOSSES: registry("gspo", "qlpo", "zig", "zag")})
    lab.run()
    items = [item for item in lab.rows(ReviewItemRow) if item.framework == "lab/trainer"]
    blocks = [item.catalog_lines.split("\n\n")[-1 if item.candidates else 0] for item in items]

    lab.write_catalog("\n".join(blocks))
    lab.run()

    assert [item.framework for item in lab.rows(ReviewItemRow)] == ["lab/other"] * 3
    assert papers_found(lab) - papers_found(lab, "lab/other") == {"2603.00002"}


def test_an_item_waits_for_its_paper_and_cannot_be_settled_in_two_ways(lab):
    lab.framework(start=LATER).commit({LOSSES: registry("gspo", "zigzag")})
    lab.run()
    [item] = lab.rows(ReviewItemRow)
    lines = item.catalog_lines.replace("YYMM.NNNNN", "2603.00001")

    lab.write_catalog(lines.split("\n\n")[-1])
    lab.run()
    assert len(lab.rows(ReviewItemRow)) == 1
    lab.store(QUILT)
    assert "qlpo" in lab.run()
    assert lab.rows(ReviewItemRow) == []

    lab.write_catalog(lines)
    with pytest.raises(InputError, match="settled in two ways"):
        lab.run()


def test_code_older_than_the_paper_is_linked_only_once_it_cites_it(lab):
    lab.store(QUILT)
    repository = lab.framework(start="2025-10-01")
    landing = repository.commit({LOSSES: registry("qlpo")})
    assert lab.run() == {}

    repository.commit({LOSSES: registry("qlpo", note=LINK)}, date=LATER)

    assert lab.run()["qlpo"].commit == landing


def test_a_spelling_learnt_from_a_citation_is_carried_to_another_framework(lab):
    lab.store(QUILT)
    lab.framework(start=LATER).commit({LOSSES: registry("patchwork", note=LINK)})
    lab.framework("lab/other", start=LATER).commit({LOSSES: registry("patchwork")})
    lab.run(catalog=False)

    assert papers_found(lab) == papers_found(lab, "lab/other") == {"2603.00001"}


@pytest.mark.parametrize(
    ("help_text", "message", "docs"),
    [
        (f"From {LINK}", "Change", ""),
        ("A mask", f"Add a mask\n\nImplements {LINK}", ""),
        ("A mask", "Change", f"## A paper\n{LINK}\n```bash\nrun --seam-mask\n--loss a\n```\n"),
        ("Turns on the QLPO mask", "Change", f"Reading list: {LINK}"),
    ],
    ids=["comment", "commit body", "docs", "help text"],
)
def test_a_flag_without_the_name_is_linked_by_what_came_with_it(lab, help_text, message, docs):
    lab.store(QUILT)
    source = flags(f'"--seam-mask", action="store_true", help="{help_text}"', reads=["seam_mask"])
    lab.framework(start=LATER).commit({LOSSES: source, "docs/index.md": docs}, message)

    assert typed(lab.run()["qlpo"]) == ["--seam-mask"]


def test_an_old_option_that_later_cites_a_paper_is_not_its_method(lab):
    lab.store(QUILT)
    repository = lab.framework(start=LATER)
    repository.commit({LOSSES: flags('"--kl-coef"', reads=["kl_coef"])})
    cited = flags(f'"--kl-coef", help="Set to 0 in {LINK}"', reads=["kl_coef"])
    repository.commit({LOSSES: cited}, date="2026-08-01")

    assert lab.run() == {}


@pytest.mark.parametrize(
    "source",
    [
        'def reward(args):\n    if args.rm_type == "dapo":\n        return 1\n',
        'def reward(args):\n    if args.dataset == "gspo":\n        return 1\n',
        flags('"--ppo-epochs"', reads=["ppo_epochs"]),
        registry("ipo"),
    ],
    ids=["a grader", "a data set", "a household name in a key", "no preferences in sight"],
)
def test_a_name_that_means_something_else_is_no_implementation(lab, source):
    lab.framework(start=LATER).commit({LOSSES: source})

    assert lab.run() == {}


def test_citing_a_model_report_does_not_claim_its_catalog_method(lab):
    report = method_paper("2506.13585", "CISPO", "Clipped Policy Optimization", "2025-06-16")
    lab.store(replace(report, title="A Technical Report"))
    cited = '"--repetition-mask", help="See arXiv:2506.13585"'
    lab.framework(start=LATER).commit({LOSSES: flags(cited, reads=["repetition_mask"])})

    assert lab.run() == {}


def test_a_trainer_may_carry_the_frameworks_own_name(lab):
    lab.framework("lab/otter", LATER).commit({LOSSES: "class OtterKTOTrainer(Base):\n    pass\n"})
    lab.run()

    assert list(lab.found("lab/otter")) == ["kto"]


def test_the_longest_name_wins(lab):
    lab.framework(start=LATER).commit({LOSSES: registry("dr_grpo", "dppo_tv")})

    assert set(lab.run()) == {"dr-grpo", "dppo"}


def test_parts_are_found_one_by_one(lab):
    repository = lab.framework(start=LATER)
    high, token = '"--epsilon-high"', '"--loss-type", choices=["dapo"]'
    repository.commit({LOSSES: flags(high, reads=["epsilon_high"])})
    assert set(lab.run()) == {"clip-higher"}

    second = repository.commit({LOSSES: flags(high, token, reads=["epsilon_high", "loss_type"])})

    found = lab.run()
    assert set(found) == {"clip-higher", "token-level-loss", "dapo"}
    assert found["dapo"].commit == second


def test_a_script_called_main_goes_by_its_folder(lab):
    script = 'def loss(advantages):\n    pass\n\nif __name__ == "__main__":\n    loss([])\n'
    lab.framework(start=LATER).commit({"apps/grpo/main.py": script, "apps/rloo/report.py": script})

    found = lab.run()

    assert list(found) == ["grpo"]
    assert typed(found["grpo"]) == ["python apps/grpo/main.py"]
