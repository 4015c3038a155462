import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.catalog.failures import load_failures, parse_failures
from uptake.domain.errors import InputError
from uptake.names.failures import failure_terms, named_failures

FAILURES = load_failures().failures


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("entropy collapses", {"entropy_collapse"}),
        ("Reward-Hacking", {"reward_hacking"}),
        ("熵坍塌", {"entropy_collapse"}),
        ("reward不上升", {"no_learning"}),
        ("the reward doesn't increase", {"no_learning"}),
        ("Why don't rewards increase?", {"no_learning"}),
        ("spikes in grad_norm and entropy", {"gradient_instability", "entropy_explosion"}),
        ("grad norm or KL keeps shooting up", {"gradient_instability", "kl_blowup"}),
        ("the reward during training drops", {"reward_collapse"}),
        ("rewards go up while output quality gets worse", {"reward_hacking"}),
        ("回复长度打满", {"length_explosion"}),
        ("kl时不时出现nan", {"gradient_instability"}),
        ("very high rollout logprobs diff", {"train_inference_mismatch"}),
        ("the reward rises but memory explodes", set()),
        ("entropy is logged. Speed drops", set()),
        ("the loss is not NaN", set()),
        ("mask high-entropy tokens", set()),
        ("training crashes with an NCCL error", set()),
    ],
)
def test_the_failures_that_a_text_names(text, expected):
    assert set(named_failures(text)) == expected


def test_an_abstract_must_name_a_failure_outright():
    text = "Response length decreases by half, and we prevent entropy collapse."
    assert failure_terms(text) == ["entropy_collapse"]


@pytest.mark.parametrize("failure", FAILURES, ids=lambda failure: failure.slug)
def test_its_title_and_symptoms_lead_to_a_failure(failure):
    assert any(not symptom.isascii() for symptom in failure.symptoms)
    for text in (failure.title, *failure.symptoms):
        assert failure.slug in named_failures(text), text


def test_a_sign_outside_the_vocabulary_is_refused():
    text = '[quantities]\n[movements]\n[failures.x]\nsigns = { mood = ["sinks"] }'
    with pytest.raises(InputError, match="mood sinks"):
        parse_failures(text)


@given(
    st.lists(
        st.sampled_from(["kl", "high", "in", "run", "不", "下降", "nan", ",", "and"]) | st.text()
    )
)
def test_any_text_gives_known_slugs(words):
    assert set(named_failures(" ".join(words))) <= {failure.slug for failure in FAILURES}
