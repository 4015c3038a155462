"""Landing, removal and releases."""

import datetime as dt

import pytest

from tests.support.frameworks import LOSSES, flags, method_paper, registry, typed
from tests.support.repositories import Repository
from uptake.domain.papers import Paper
from uptake.store.facts.code import delete_facts, load_facts
from uptake.store.tables.findings import MentionRow, ReleaseRow


def changes(row):
    return [event["change"] for event in row.events]


def test_a_landing_has_its_evidence_and_survives_a_move(lab):
    repository = lab.framework()
    landing = repository.commit(
        {LOSSES: registry("vanilla", "gspo")}, "Tidy up (#41)", date="2025-07-30T23:30-05:00"
    )
    repository.tag("v0.6.0")
    head = repository.commit({LOSSES: None, "core/loss.py": "\n" + registry("vanilla", "gspo")})

    gspo = lab.run()["gspo"]

    assert (gspo.commit, gspo.date, gspo.pull_request) == (landing, dt.date(2025, 7, 31), 41)
    assert (gspo.status, gspo.first_release, gspo.date_is_upper_bound) == (
        "available",
        "v0.6.0",
        False,
    )
    assert [(each["commit"], each["path"], each["line"]) for each in gspo.evidence] == [
        (head, "core/loss.py", 8),
        (landing, LOSSES, 7),
    ]
    assert changes(gspo) == ["landed"]


def test_a_root_commit_and_a_bulk_import_give_upper_bounds(lab):
    lab.framework("lab/bulk").commit(
        {LOSSES: registry("rloo")} | {f"trainer/part_{n}.py": "" for n in range(45)}
    )
    root = lab.framework()
    root.git("checkout", "--quiet", "--orphan", "fresh")
    root.commit({LOSSES: registry("rloo")})

    assert lab.run()["rloo"].date_is_upper_bound
    assert lab.found("lab/bulk")["rloo"].date_is_upper_bound


def test_removal_and_return_while_the_docs_stay(lab):
    repository = lab.framework(start="2025-08-01")
    docs = {"docs/gmpo.md": "Use geo_mean: https://arxiv.org/abs/2507.20673"}
    landing = repository.commit({LOSSES: registry("gspo", "geo_mean"), **docs})
    repository.tag("v1.0")
    repository.commit({LOSSES: registry("vanilla")}, "Revert")
    repository.tag("v1.1")
    repository.commit({LOSSES: registry("gspo")}, "Reapply")

    found = lab.run()

    assert (found["gmpo"].status, changes(found["gmpo"])) == ("removed", ["landed", "removed"])
    assert (found["gspo"].status, found["gspo"].commit) == ("unreleased", landing)
    assert changes(found["gspo"]) == ["landed", "removed", "returned"]
    assert {tag: row.status for tag, row in lab.states("gspo").items()} == {
        "v1.0": "available",
        "v1.1": "removed",
    }


def test_a_method_that_only_a_release_branch_has_is_in_its_release(lab):
    lab.store(method_paper("2502.00001", "ZORPO", "Zonal Ratio Policy Optimization", "2025-02-01"))
    repository = lab.framework(start="2025-03-01")
    repository.commit({LOSSES: registry("gspo")})
    repository.tag("v1.0")
    repository.branch("release")
    cited = registry("zonal", note="See https://arxiv.org/abs/2502.00001")
    repository.commit({LOSSES: registry("gspo", "rloo"), "trainer/more_losses.py": cited})
    repository.tag("v1.1")
    repository.switch("main")

    assert lab.run().keys() == {"gspo"}
    for method in ("rloo", "zorpo"):
        assert {tag: row.status for tag, row in lab.states(method).items()} == {"v1.1": "available"}


def test_a_squash_does_not_make_an_old_option_new_enough_for_a_later_paper(lab):
    lab.store(method_paper("2506.00001", "ZORPO", "Zonal Ratio Policy Optimization", "2025-06-01"))
    repository = lab.framework()
    repository.commit({LOSSES: registry("rloo", "zorpo")})
    repository.tag("v1.0")
    repository.git("checkout", "--quiet", "--orphan", "fresh")
    repository.commit({}, "Squash", date="2025-09-01")
    assert lab.run().keys() == {"rloo"}

    repository.git("tag", "--delete", "v1.0")
    assert lab.run().keys() == {"rloo", "zorpo"}


def test_a_renamed_key_keeps_its_date_and_each_release_its_own_spelling(lab):
    repository = lab.framework(start="2025-04-01")
    described = 'type=float, help="The upper bound of the range for clipping the ratio"'
    landing = repository.commit({LOSSES: flags(f'"--top-high", {described}', reads=["top_high"])})
    repository.tag("v1.0")
    repository.commit({LOSSES: flags(f'"--epsilon-high", {described}', reads=["epsilon_high"])})
    repository.tag("v2.0")

    assert lab.run()["clip-higher"].commit == landing
    assert {tag: typed(row) for tag, row in lab.states("clip-higher").items()} == {
        "v1.0": ["--top-high 0.28"],
        "v2.0": ["--epsilon-high 0.28"],
    }


def test_a_recipe_that_moves_to_the_recipe_repository_stays_available(lab):
    lab.write_catalog('[frameworks."lab/trainer"]\nrecipe_repositories = ["lab/recipes"]\n')
    main = lab.framework()
    script = 'if __name__ == "__main__":\n    pass\n'
    landing = main.commit({"recipe/spin/main_spin.py": script})
    main.tag("v1.0")
    recipes = Repository.served_to(lab.instance, "lab/recipes")
    pinned = recipes.commit({"spin/main_spin.py": script}, date="2025-06-03")
    main.commit({"recipe/spin/main_spin.py": None}, date="2025-06-01")
    main.pin("recipes", pinned)
    main.commit({}, date="2025-06-04")
    main.tag("v2.0")

    spin = lab.run()["spin"]

    assert (spin.status, spin.tier, spin.commit) == ("available", "recipe", landing)
    assert changes(spin) == ["landed", "moved"]
    assert lab.states("spin")["v2.0"].status == "available"


def test_a_release_is_judged_by_its_own_tree_and_dev_tags_are_none(lab):
    repository = lab.framework(start="2025-08-01")
    repository.tag("trainer-v0.9.0")
    repository.commit({"README.md": "Later."})
    feature = repository.commit({LOSSES: registry("cispo")})
    repository.tag("trainer-v0.10.0.dev1")
    repository.tag("trainer-v0.10.0rc1")
    repository.tag("trainer-v0.10.0")
    repository.branch("stable", at="trainer-v0.9.0")
    repository.cherry_pick(feature)
    repository.tag("trainer-v0.9.1")
    repository.switch("main")

    assert lab.run()["cispo"].first_release == "trainer-v0.9.1"
    releases = sorted(lab.rows(ReleaseRow), key=lambda row: row.position)
    assert [row.version for row in releases] == ["0.9.0", "0.9.1", "0.10.0"]


def test_a_flag_that_nothing_reads_is_not_available_until_it_is_read(lab):
    repository = lab.framework()
    declared = '"--eps-clip-c", type=float'
    repository.commit({LOSSES: flags(declared)})
    repository.tag("v0.1.0")
    assert "dual-clip" not in lab.run()

    fix = repository.commit({LOSSES: flags(declared, reads=["eps_clip_c"])})

    dual_clip = lab.run()["dual-clip"]
    assert (dual_clip.status, dual_clip.commit) == ("unreleased", fix)
    state = lab.states("dual-clip")["v0.1.0"]
    assert (state.status, state.ignored_keys) == ("absent", ["--eps-clip-c"])


def test_a_citation_in_a_list_of_projects_is_only_a_mention(lab):
    lab.framework().commit({"README.md": "Built on us: [GSPO](https://arxiv.org/pdf/2507.18071)"})

    assert lab.run() == {}
    assert [(row.arxiv_id, row.present) for row in lab.rows(MentionRow)] == [("2507.18071", True)]


def test_a_commit_by_one_of_the_papers_authors_is_marked(lab):
    paper = method_paper("2507.18071", "GSPO", "Group Sequence Policy Optimization", "2025-07-24")
    other = Paper("2506.13585", "A report", "On RL.", dt.date(2025, 6, 16), "Paper Author")
    lab.store(paper, other)
    repository = lab.framework(start="2025-08-01")
    repository.commit({LOSSES: registry("gspo")}, author="Author Paper")
    repository.commit({LOSSES: registry("gspo", "cispo")})

    found = lab.run()

    assert (found["gspo"].by_author, found["cispo"].by_author) == (True, False)


@pytest.mark.both_databases
def test_reading_step_by_step_gives_the_facts_of_a_fresh_run(lab):
    def facts():
        with lab.instance.engine.connect() as connection:
            return repr(load_facts(connection, "lab/trainer"))

    repository = lab.framework(start="2025-08-01")
    for step, names in enumerate([("gspo",), ("gspo", "cispo"), ("cispo",)]):
        script = f"python main.py loss_mode={names[0]}"
        repository.commit({LOSSES: "\n" * step + registry(*names), "examples/run.sh": script})
        repository.tag(f"v0.{step}")
        stepwise = lab.run()
    stepwise_facts = facts()
    with lab.instance.engine.begin() as connection:
        delete_facts(connection, "lab/trainer")

    assert lab.run() == stepwise
    assert facts() == stepwise_facts


def test_a_key_that_only_a_recipe_reads_is_a_recipe_until_that_leaves_the_tree(lab):
    lab.write_catalog('[frameworks."lab/trainer"]\nrecipe_repositories = ["lab/recipes"]\n')
    main = lab.framework()
    reader = "def loss(args):\n    return args.filter_groups\n"
    main.commit({LOSSES: flags('"--filter-groups"'), "recipe/mine/fit.py": reader})
    main.tag("v1.0")
    recipes = Repository.served_to(lab.instance, "lab/recipes")
    main.pin("recipes", recipes.commit({"a/b.py": "x = 1\n"}))
    recipes.commit({"a/b.py": reader})
    main.commit({"recipe/mine/fit.py": None})
    main.tag("v2.0")
    lab.run()

    before, after = (lab.states("dynamic-sampling")[tag] for tag in ("v1.0", "v2.0"))

    assert (before.status, before.tier) == ("available", "recipe")
    assert (after.status, after.ignored_keys) == ("absent", ["--filter-groups"])
