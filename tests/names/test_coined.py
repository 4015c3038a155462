import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.papers import make_paper
from uptake.domain.vocabulary import name_key
from uptake.names.coined import coined_names


def names(abstract, title="On Training Models to Reason", **fields):
    found = coined_names(make_paper(title=title, abstract=abstract, **fields))
    return [f"{name.name}={name.expansion}" if name.expansion else name.name for name in found]


@pytest.mark.parametrize(
    ("abstract", "expected"),
    [
        (
            "We propose Tidy Batch Optimization (TBO), an algorithm.",
            ["TBO=Tidy Batch Optimization"],
        ),
        ("We present TBO (Tidy Batch Optimization).", ["TBO=Tidy Batch Optimization"]),
        ("We propose TBO, or Tidy Batch Optimization, for this.", ["TBO=Tidy Batch Optimization"]),
        ("Moved by this, we introduce Quill, a recipe.", ["Quill"]),
        ("We propose in this paper Dr. TBO, which is unbiased.", ["Dr. TBO"]),
        ("We introduce QUILL++, a simple baseline.", ["QUILL++"]),
        ("We propose Slow Sample Sorting (S3), a filter.", ["S3=Slow Sample Sorting"]),
        ("We propose Slow Sample Sorting, a filter.", ["Slow Sample Sorting"]),
        (
            "We propose two simple fixes, namely Cut-Var and KL-Var, which help.",
            ["Cut-Var", "KL-Var"],
        ),
        (
            "We introduce Big-M1, a model. We also propose QISPO, an RL algorithm.",
            ["Big-M1", "QISPO"],
        ),
        ("We introduce the VLM-guided TBO framework VLM-TBO that learns.", ["VLM-TBO"]),
        ("We propose a unified framework TAU-RL that filters.", ["TAU-RL"]),
        (
            "It gives a method, which we call tidy batch optimization (TBO).",
            ["TBO=tidy batch optimization"],
        ),
        ("We make two innovations: (1) FogCut masks; (2) Z9PO packs.", ["FogCut", "Z9PO"]),
        (
            "We give an algorithm. Tidy Batch Search (TBS) sorts. TBS wins.",
            ["TBS=Tidy Batch Search"],
        ),
        ("We release Quill 7B, a model.", ["Quill"]),
        (
            r"We propose the $\textbf{T}$idy Clip and s$\textbf{A}$fe $\textbf{P}$olicy "
            r"$\textbf{O}$ptimization ($\textbf{TAPO}$) algorithm.",
            ["TAPO=Tidy Clip and sAfe Policy Optimization"],
        ),
        (r"We propose $\kappa$-TBO, a variant.", ["κ-TBO", "kappa-TBO"]),
    ],
)
def test_finds_what_the_authors_claim(abstract, expected):
    assert names(abstract) == expected


@pytest.mark.parametrize(
    "abstract",
    [
        "We train with Group Relative Policy Optimization (GRPO) and beat TBO.",
        "We introduce Group Relative Policy Optimization (GRPO) to radiology.",
        "We introduce Group Reward Policy Optimization (GRPO) to radiology.",
        "We introduce TBO into radiology.",
        "We propose a TBO-based pipeline for Large Language Models (LLMs).",
        "We propose a method that extends Tidy Batch Optimization (TBO).",
        "We test on two benchmarks, namely MathSet and CodeSet.",
        "TBO is popular. We present TBO as a case of mirror descent.",
        "A recent method called TBO is popular. We study it.",
        "We propose a Transformer encoder.",
        r"We propose \method, Which helps.",
    ],
)
def test_a_name_that_is_only_used_is_not_claimed(abstract):
    assert names(abstract) == []


def test_an_established_name_belongs_to_its_own_time():
    abstract = "We introduce Group Relative Policy Optimization (GRPO)."
    found = names(abstract, submitted=dt.date(2024, 2, 5))
    assert found == ["GRPO=Group Relative Policy Optimization"]


def test_established_letters_for_other_words_are_a_new_name():
    found = names("We propose Defect-aware Prompt Optimization (DAPO).")
    assert found == ["DAPO=Defect-aware Prompt Optimization"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("TBO: Tidy Batch Optimization for Reasoning", ["TBO=Tidy Batch Optimization"]),
        ("Switch-Thinker: Learn When to Think", ["Switch-Thinker"]),
        ("Quill 2 Technical Report", ["Quill 2"]),
        ("Tidy Advantage Estimation: A Statistical View", ["Tidy Advantage Estimation"]),
        ("Less is More: Short Rollouts", []),
        ("Position: Rewards Are Not Enough", []),
        ("Rethinking Policy Optimization", []),
    ],
)
def test_reads_the_head_of_a_title(title, expected):
    assert names("Here we describe Quill 2 and its training.", title) == expected


PIECES = [
    "We propose ",
    "TBO",
    " (",
    ")",
    ", ",
    " and ",
    "called ",
    "Tidy ",
    "$",
    "\\",
    "{",
    ": ",
    "-",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_distinct_usable_names(text):
    keys = [name_key(name.name) for name in coined_names(make_paper(title=text, abstract=text))]
    assert all(keys) and len(set(keys)) == len(keys)
