import pytest

from tests.support.profiled import PROFILE, rulebook
from uptake.catalog.loading import load_catalog
from uptake.domain.objective import How
from uptake.objective.evaluation import evaluate
from uptake.objective.moves import Mismatch, move
from uptake.objective.offers import OfferFinder

METHODS = load_catalog().methods
GRPO = evaluate(rulebook().entries[0], {"samples": 8}).objective


def offer(slug, release="v2.0.0", text=PROFILE):
    return OfferFinder(rulebook(release, text), METHODS).offer(slug)


def lines(found, is_required=True):
    return [line.text for line in found.block.lines if line.is_required == is_required]


def differences(moved):
    return {one.facet: (one.after, one.reason) for one in moved.differences}


def test_a_block_keeps_what_is_required_apart_from_what_is_suggested():
    gspo = offer("gspo")
    assert lines(gspo) == ["--loss gspo"]
    assert sorted(lines(gspo, False)) == ["--clip 0.0003 0.0004", "--samples 8"]
    assert gspo.block.text.startswith("python -m trainer.train \\\n  --loss gspo \\\n")


def test_a_block_has_the_switches_and_companions_that_it_needs():
    assert lines(offer("k3")) == ["--kl-coef 0.001", "--ref '<reference model>'"]
    assert lines(offer("r3")) == ["--replay", "--backend megatron"]
    assert offer("r3").notes == ["Only on Megatron."]
    assert lines(offer("dr-grpo")) == ["--no-std", "--samples 8"]


def test_what_is_built_in_is_always_on():
    found = offer("token-level-loss")
    assert (found.how, found.tier, found.block.lines) == (How.ALWAYS_ON, "default", ())


def test_no_route_and_a_stated_lack_give_no_offer():
    assert offer("cispo") and not offer("cispo", "v1.0.0")
    assert offer("rloo") is None
    assert offer("gspo", text=PROFILE + '[[lacks]]\nmethods = "gspo"\nanchors = "clip"') is None


def test_a_recipe_names_what_is_lacking():
    dapo = offer("dapo")
    assert (dapo.is_whole, dapo.lacking) == (False, ["dynamic_sampling", "overlong_penalised"])
    assert dapo.objective["clip_high"] == 0.28
    assert (offer("dr-grpo").is_whole, offer("dr-grpo").lacking) == (True, ["aggregation"])


def test_a_move_converts_numbers_to_the_conventions_of_the_target():
    cispo = GRPO | {"surrogate": "cispo", "clip_low": None, "clip_high": 0.28}
    moved = move(cispo, ["r3"], rulebook(), METHODS)
    assert {"--cap 1.28", "--replay", "--backend megatron"} < set(lines(moved))
    assert (moved.evaluation.objective, moved.differences) == (cispo, [])


def test_a_bound_is_not_carried_to_a_loss_that_it_would_harm():
    cispo = GRPO | {"surrogate": "cispo", "clip_low": None, "clip_high": 4}
    assert differences(move(cispo, [], rulebook("v1.0.0"), METHODS)) == {
        "surrogate": ("clipped", Mismatch.NO_MATCH),
        "clip_high": (0.2, Mismatch.WITHHELD),
        "clip_low": (0.2, Mismatch.WITHHELD),
    }


def test_a_kl_term_goes_to_the_nearest_place_and_says_so():
    in_reward = GRPO | {"kl_in": "reward", "kl_estimator": "k1", "kl_coefficient": 0.05}
    moved = move(in_reward, [], rulebook(), METHODS)
    assert moved.evaluation.objective["kl_coefficient"] == 0.05
    assert set(differences(moved)) == {"kl_in", "kl_estimator"}


def test_a_run_with_a_critic_gets_a_group_where_the_target_has_none():
    moved = move(GRPO | {"baseline": "value_model", "group_size": 1}, [], rulebook(), METHODS)
    assert differences(moved)["group_size"] == (8, Mismatch.NO_MATCH)


def test_a_facet_that_was_not_known_is_a_difference():
    partly = {name: value for name, value in GRPO.items() if name != "group_size"}
    moved = move(partly, [], rulebook(), METHODS)
    assert differences(moved)["group_size"][1] is Mismatch.UNKNOWN_BEFORE


@pytest.mark.parametrize(
    ("style", "prefix", "template", "text"),
    [
        ("hydra", "a.", "run {settings}", "run \\\n  a.replay=true \\\n  a.backend=megatron"),
        (
            "valued_flags",
            "--",
            "run {settings}",
            "run \\\n  --replay true \\\n  --backend megatron",
        ),
        ("python", "", "Config({settings})", 'Config(replay=True, backend="megatron")'),
        ("yaml", "a.b.", "{settings}", "a:\n  b:\n    replay: true\n    backend: megatron"),
        ("toml", "a.", "{settings}", '[a]\nreplay = true\nbackend = "megatron"'),
    ],
)
def test_a_block_is_in_the_syntax_of_its_entry_point(style, prefix, template, text):
    profile = PROFILE.replace('"flags"', f'"{style}"').replace('key = "--', f'key = "{prefix}')
    profile = profile.replace("python -m trainer.train {settings}", template)
    assert offer("r3", text=profile).block.text == text


def test_a_mandatory_section_gives_way_to_a_key_within_it():
    text = PROFILE.replace('style = "flags"', 'style = "yaml"\nmandatory = { norm = "null" }')
    text = text.replace('"--no-std"', '"norm.no_std"')

    def written(objective):
        return move(objective, [], rulebook(text=text), METHODS).block.text

    assert "norm: null" in written(GRPO)
    assert "norm:\n  no_std: true" in written(GRPO | {"scale": "none"})


def test_a_suggestion_comes_with_what_it_needs():
    text = PROFILE.replace('turns_on = "r3"', 'turns_on = "r3"\nsuggest = { kl = 0.1 }')
    assert lines(offer("r3", text=text), False) == ["--kl-coef 0.1", "--ref '<reference model>'"]
