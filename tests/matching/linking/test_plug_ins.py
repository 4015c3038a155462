"""What ships under examples counts, but only for what it is."""

from tests.support.frameworks import LOSSES, flags, method_paper, registry, typed

LATER = "2026-02-01"
QUILT = method_paper("2511.01234", "QLPO", "Quilted Loss Policy Optimization", "2025-11-03")
CITATION = "# https://arxiv.org/abs/2511.01234\n"


def test_a_registered_reward_that_cites_a_paper_is_its_method(lab):
    lab.store(QUILT)
    lab.framework(start=LATER).commit(
        {
            LOSSES: registry("grpo"),
            "examples/grpo/plugin.py": f"{CITATION}class SeamReward(ORM):\n    pass\n\n\n"
            "graders['seam_score'] = SeamReward\n",
            "examples/grpo/run.sh": "train --reward_funcs seam_score",
        }
    )

    found = lab.run()["qlpo"]

    assert (found.tier, typed(found)) == ("recipe", ["--reward_funcs seam_score"])


def test_a_scheduler_in_a_folder_of_the_methods_name_is_the_method(lab):
    folder = "examples/train/grpo/plugin/treepo"
    lab.framework(start=LATER).commit(
        {
            f"{folder}/plugin.py": "turns['tree_rollout'] = TreeScheduler\n",
            f"{folder}/run.sh": "train --loss a --turn_scheduler tree_rollout",
        }
    )

    assert typed(lab.run()["treepo"]) == ["--turn_scheduler tree_rollout"]


def test_a_function_is_given_by_its_import_path(lab):
    lab.framework(start=LATER).commit(
        {
            "examples/gap/fix.py": "def compute_mis_weights(loss_masks):\n    return 1\n",
            "examples/gap/run.sh": "train --loss a --tis-path examples.gap.fix.compute_mis_weights",
        }
    )

    assert typed(lab.run()["mis"]) == ["--tis-path examples.gap.fix.compute_mis_weights"]


def test_the_cores_scheduler_that_cites_a_paper_is_no_plug_in(lab):
    lab.store(QUILT)
    lab.framework(start=LATER).commit(
        {"trainer/run.py": f"{CITATION}class Scheduler:\n    a = 1\n"}
    )

    assert lab.run() == {}


def test_a_loss_inside_another_methods_recipe_is_not_that_method(lab):
    source = (
        "def update(config):\n    if config.model.loss_type == 'dpo':\n        return rejected\n"
    )
    lab.framework(start=LATER).commit(
        {
            "recipe/prime/rm.py": source,
            "recipe/prime/main_prime.py": "if __name__ == '__main__':\n    main()\n",
        }
    )

    assert set(lab.run()) == {"prime"}


def test_a_plain_word_is_a_spelling_only_where_the_method_is_named(lab):
    source = flags('"--estimator", choices=["reinforce"]', reads=["estimator"])
    lab.framework(start=LATER).commit({LOSSES: source})
    lab.framework("lab/other", start=LATER).commit({LOSSES: source}, "Add REINFORCE++")

    assert lab.run() == {}
    assert set(lab.found("lab/other")) == {"reinforce-plus-plus"}
