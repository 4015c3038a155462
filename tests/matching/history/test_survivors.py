"""An option is there for as long as a user can run it: no longer, and no shorter."""

from tests.support.frameworks import LOSSES, flags
from tests.support.repositories import Repository

START = "2025-08-01"


def statuses(lab, method):
    lab.run()
    return {tag: state.status for tag, state in lab.states(method).items()}


def test_choices_that_become_a_checked_list_for_one_release_were_not_removed(lab):
    repository = lab.framework(start=START)
    declared = flags('"--loss-type", choices=["plain", "cispo"]', reads=["loss_type"])
    listed = flags('"--loss-type"', reads=["loss_type"]) + (
        "\n\ndef check_loss():\n    supported_loss_types = {'rl': ['plain', 'cispo']}\n"
    )
    for tag, source in {"v1.0": declared, "v1.1": listed, "v1.2": declared}.items():
        repository.commit({LOSSES: source})
        repository.tag(tag)

    assert set(statuses(lab, "cispo").values()) == {"available"}
    assert len(lab.found()["cispo"].events) == 1


def test_a_stale_example_and_a_helper_class_do_not_keep_a_method_alive(lab):
    repository = lab.framework(start=START)
    helper = "class AdaptiveKLController:\n    pass\n\n\n"
    source = flags('"--adap-kl-ctrl", action="store_true"', reads=["adap_kl_ctrl"])
    repository.commit({LOSSES: helper + source, "examples/old/train.py": source})
    repository.tag("v1.0")
    repository.commit({LOSSES: helper})
    repository.tag("v1.1")

    assert statuses(lab, "adaptive-kl") == {"v1.0": "available", "v1.1": "removed"}
    assert lab.found()["adaptive-kl"].status == "removed"


def test_a_key_that_only_the_pinned_recipe_reads_is_read(lab):
    lab.write_catalog('[frameworks."lab/trainer"]\nrecipe_repositories = ["lab/recipes"]\n')
    recipes = Repository.served_to(lab.instance, "lab/recipes")
    reader = "def loss(config):\n    return config.algorithm.use_dynamic_sampling\n"
    pin = recipes.commit({"dapo/fit.py": reader}, date=START)
    repository = lab.framework(start=START)
    repository.commit({LOSSES: "class AlgoConfig:\n    use_dynamic_sampling: bool = False\n"})
    repository.tag("v1.0")
    repository.pin("recipe", pin)
    repository.commit({"README.md": "Pins the recipes."})
    repository.tag("v1.1")

    assert statuses(lab, "dynamic-sampling") == {"v1.0": "absent", "v1.1": "available"}
    assert lab.states("dynamic-sampling")["v1.1"].tier == "recipe"
