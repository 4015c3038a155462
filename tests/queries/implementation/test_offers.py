import pytest
from fastapi.testclient import TestClient

from uptake.queries.framework.targets import find_targets
from uptake.queries.instance.review import ReviewFilter, review_queue
from uptake.queries.method.badges import method_badge
from uptake.queries.method.check import check
from uptake.web.app import create_app


@pytest.fixture
def ask(profiled_snapshot):
    def ask(query, framework):
        answer = check(profiled_snapshot, query, find_targets(profiled_snapshot, framework))
        return answer.matches[0].frameworks[0]

    return ask


def test_a_setting_is_whole_and_says_what_it_rests_on(ask):
    r3 = ask("R3", "trainer@2.0.0")
    assert (r3.status, r3.how, r3.basis) == ("available", "option", "model_read")
    assert r3.enable.text == "python -m trainer.train \\\n  --replay \\\n  --backend megatron"
    assert [setting.text for setting in r3.settings] == ["--replay", "--backend megatron"]
    assert r3.cautions == ["Only on Megatron."]


def test_a_detected_setting_says_that_it_may_be_incomplete(ask):
    gspo = ask("GSPO", "plain")
    assert (gspo.basis, gspo.enable.text) == ("detected", "--loss gspo")
    assert "may be incomplete" in gspo.cautions[0]


def test_only_a_profile_can_tell_whether_a_method_is_built_in(ask):
    assert ask("token-level-loss", "trainer@2.0.0").how == "always_on"
    assert ask("rloo", "trainer@2.0.0").status == "absent"
    assert [ask(slug, "plain").status for slug in ("token-level-loss", "rloo", "gmpo")] == [
        "unknown",
        "unknown",
        "absent",
    ]


def test_changed_code_is_marked_and_listed_for_review(ask, profiled_snapshot):
    assert ask("CISPO", "trainer@2.0.0").enable.true_of is None
    assert "this code has changed since" in ask("CISPO", "trainer@3.0.0").cautions[-1]
    assert ask("rloo", "trainer@3.0.0").status == "unknown"
    [stale] = review_queue(profiled_snapshot, ReviewFilter()).stale_rules
    assert "surrogate" in stale.rule


def test_a_recipe_gives_the_nearest_block_and_names_what_is_lacking(ask, profiled_snapshot):
    recipe = ask("ScaleRL", "trainer@2.0.0")
    assert (recipe.status, list(recipe.enable.lacks)) == ("absent", ["scale", "fp32-lm-head"])
    assert "--loss cispo" in recipe.enable.text and "FP32 LM head" in recipe.note
    assert "available" not in method_badge(profiled_snapshot, "scalerl").message


@pytest.mark.parametrize(
    "path",
    ["/methods/r3", "/frameworks/trainer", "/?framework=trainer", "/compare?from=plain&to=trainer"],
)
def test_pages_show_the_same_block(profiled_instance, path):
    page = TestClient(create_app(profiled_instance.engine, 0)).get(path).text
    assert "--replay \\\n  --backend megatron" in page
