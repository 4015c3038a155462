import datetime as dt

import pytest

from tests.support.papers import make_paper
from uptake.domain.papers import Label
from uptake.domain.vocabulary import PaperKind, Subject
from uptake.papers.reader import read_paper

CLIPPING = make_paper(
    title="Tidy Clipping for Stable Policy Optimization",
    abstract="RLVR improves the reasoning of LLMs, but GRPO's fixed clipping discards useful "
    "gradients. We propose Tidy Clip Policy Optimization (TCPO), which adapts the clipping bounds "
    "of the importance ratio for each token and keeps a trust region. On mathematical reasoning "
    "benchmarks, TCPO consistently outperforms GRPO and DAPO across model scales.",
)
SURVEY = make_paper(
    title="A Survey of Reinforcement Learning for Language Models",
    abstract="This survey reviews recent work. We give a taxonomy and discuss open challenges.",
)
APPLICATION = make_paper(
    title="Ward-R1: A Clinical Assistant for Medical Diagnosis",
    abstract="We present Ward-R1, a medical LLM. We curate a dataset of patient records and train "
    "with supervised fine-tuning followed by reinforcement learning. It improves diagnosis.",
)


def test_labels_a_general_method():
    reading = read_paper(CLIPPING)
    assert (reading.label.kind, reading.label.component) == (PaperKind.GENERAL_METHOD, "clipping")
    assert 0.5 < reading.label.confidence <= 1 and reading.subject is Subject.RL


@pytest.mark.parametrize(
    ("paper", "kind"), [(SURVEY, PaperKind.OTHER), (APPLICATION, PaperKind.APPLICATION)]
)
def test_surveys_and_applications_offer_no_method(paper, kind):
    reading = read_paper(paper)
    assert (reading.label.kind, reading.label.component, reading.subject) == (kind, None, None)


def test_an_imported_label_wins_and_its_gaps_are_filled():
    whole = Label(PaperKind.DISTILLATION, None, True)
    reading = read_paper(CLIPPING, whole)
    assert (reading.label, reading.subject) == (whole, Subject.DISTILLATION)
    filled = read_paper(CLIPPING, Label(PaperKind.GENERAL_METHOD)).label
    assert filled == Label(PaperKind.GENERAL_METHOD, "clipping", False)


def test_a_model_report_offers_the_method_that_it_names():
    report = make_paper(
        abstract="We introduce Big-M1, a large reasoning model. It has 400B parameters. "
        "We also propose QISPO, a novel RL algorithm that clips weights."
    )
    reading = read_paper(report, Label(PaperKind.APPLICATION, None, True))
    assert reading.subject is Subject.RL
    assert [coined.name for coined in reading.names] == ["QISPO", "Big-M1"]


@pytest.mark.parametrize(
    ("title", "abstract", "subject"),
    [
        ("Tidy Policy Optimization", "We propose a family of policy gradient methods.", Subject.RL),
        (
            "Aligning Models Without a Reference",
            "DPO needs a reference. We propose Tidy Preference Optimization (TPO), a simpler loss.",
            Subject.PREFERENCE,
        ),
        (
            "Small Students",
            "We propose Tidy Knowledge Distillation (TKD), which matches the teacher's logits.",
            Subject.DISTILLATION,
        ),
        ("Thin Adapters for Language Models", "We propose ThinRA, an adapter of low rank.", None),
        ("A Faster Optimizer", "We propose Tidam, an optimizer for pretraining LLMs.", None),
        ("PPO for Traffic Lights", "We apply PPO to a city's traffic lights.", None),
        ("PrefBench: A Benchmark for Preference Learning", "We release a data set.", None),
    ],
)
def test_a_paper_outside_the_pool_has_a_subject_but_no_kind(title, abstract, subject):
    reading = read_paper(make_paper(title=title, abstract=abstract, submitted=dt.date(2023, 5, 1)))
    assert (reading.subject, reading.label) == (subject, None)
