import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.threads.stance import Stance, stance_of


@pytest.mark.parametrize(
    "text",
    [
        "Nice work, but we can't accept this.",
        "I don't think we should add this.",
        "We’ve decided not to move forward.",
        "We have no plans to add this.",
        "This doesn't really fit the project.",
        "We'd rather keep the trainer small.",
        "We will pass on it for now.",
        "I'm not convinced that the gain pays for another flag.",
        "We won't merge this, though a PR for the docs is welcome.",
        "I don't feel that a second code path and its many tests would be worth it.",
        "That isn't a feature we'd want.",
        "No, sorry.",
        "We have chosen not to include it.",
        "Given the limited interest, I'll close this.",
        "We only add methods that are widely used.",
        "It's a no from me.",
        "This is too much of a maintenance burden.",
        "We'll stick with the loss that we have.",
        "This is outside what we want to maintain.",
        "The gain is too small for us.",
        "We think that we are better off without it.",
        "这个算法太小众了，我们不想维护。",
        "Let's not add another flag.",
        "感谢贡献，不过我们暂时不考虑加入。",
        "这个不太适合放进主干。",
    ],
)
def test_refusals(text):
    assert stance_of(text) is Stance.REFUSES


@pytest.mark.parametrize(
    "text",
    [
        "Good idea, we want this. The maintenance cost is small. Let's track it in #9100",
        "We have no plans to do it ourselves, but a PR would be welcome.",
        "I don't see why we shouldn't add it. Feel free to open a PR.",
        "I was about to decline, but the curves are good. We will merge it.",
        "I have no time for it, but you are welcome to try.",
        "It's on our roadmap.",
        "目前没有人力，欢迎提 PR。",
    ],
)
def test_welcomes(text):
    assert stance_of(text) is Stance.WELCOMES


@pytest.mark.parametrize(
    "text",
    [
        "We can't merge this until you add tests.",
        "Can't wait to merge it!",
        "It wouldn't be hard to add.",
        "Not a big change, it can be merged.",
        "The gains outweigh the cost.",
        "Is this out of scope?",
        "I can't think of a reason not to merge this.",
        "It is rejection sampling in disguise.",
        "Sorry for the delay. Closing for now.",
    ],
)
def test_neither(text):
    assert stance_of(text) is None


@given(st.text())
def test_words_before_a_refusal_do_not_make_it_a_welcome(text):
    assert stance_of(f"{text}\nWe will not add this.") in (Stance.REFUSES, Stance.REDIRECTS)
