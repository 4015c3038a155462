import datetime as dt

import pytest

from uptake.catalog.loading import load_catalog
from uptake.domain.code import GitCommit, RepositoryFacts
from uptake.domain.frameworks import Framework
from uptake.domain.papers import CoinedName, PaperProfile
from uptake.domain.pulls import AddedOption, HeadStatus, PullHead
from uptake.domain.vocabulary import Subject
from uptake.matching.matcher import match
from uptake.options.reader import OptionReader
from uptake.options.spans import SpanTracker

DAY = dt.date(2026, 7, 1)
PATH = "trainer/losses.py"
CATALOG = load_catalog(None)


def paper(arxiv_id, name):
    submitted = dt.date(2000 + int(arxiv_id[:2]), int(arxiv_id[2:4]), 1)
    names = (CoinedName(name),)
    return PaperProfile(arxiv_id, name, submitted, subject=Subject.RL, names=names)


PAPERS = [
    paper("2503.00001", "QXPO"),
    paper("2606.00002", "QXPO"),
    paper("2506.00003", "RePO"),
]


def loss(name, note=""):
    return f'@register_policy_loss("{name}")\ndef f(advantages):\n    """{note}"""\n'


def head(source, *subjects, cited=(), files=2):
    found = OptionReader().read(PATH, source.encode())
    options = tuple(AddedOption(PATH, row + 1, option) for row, option in found)
    return PullHead(
        *(7, "head", HeadStatus.READ, "base", DAY, DAY, "A. Writer", len(subjects), files),
        subjects=subjects,
        cited=cited,
        options=options,
    )


def linked(on_default_branch="", **heads):
    """Each framework has one head. Gives the paper of a discovered method, else the slug."""
    frameworks = [Framework(name, name, name) for name in heads]
    facts = {}
    for name in heads:
        start = GitCommit(
            0, "base", dt.datetime(2026, 1, 1, tzinfo=dt.UTC), "", "Start", None, 1, 1
        )
        facts[name] = RepositoryFacts(name, DAY, [start])
        found = OptionReader().read("trainer/old.py", on_default_branch.encode())
        SpanTracker(facts[name].history).see(0, "trainer/old.py", found)
    findings = match(
        frameworks, facts, PAPERS, CATALOG, {}, heads={name: [h] for name, h in heads.items()}
    )
    papers = {m.slug: m.arxiv_id for m in findings.methods if m.slug not in CATALOG.methods}
    return {each.framework: papers.get(each.method, each.method) for each in findings.pulls}


def test_a_citation_in_one_framework_names_the_paper_in_another():
    citing = head(loss("qxpo", "https://arxiv.org/abs/2606.00002"), "Add QXPO")
    assert linked(a=head(loss("qxpo"), "Add QXPO"), b=citing) == dict.fromkeys("ab", "2606.00002")


def test_each_head_has_its_own_meaning_of_a_shared_acronym_and_a_toss_up_has_none():
    assert linked(
        a=head(loss("qxpo"), "Add QXPO", cited=("2503.00001",)),
        b=head(loss("qxpo"), "Add QXPO", cited=("2606.00002",)),
        c=head(loss("qxpo"), "Add QXPO"),
    ) == {"a": "2503.00001", "b": "2606.00002"}


def test_a_word_is_not_the_method_that_is_spelled_like_it():
    assert linked(a=head(loss("repo"), "Add RePO"), b=head(loss("repo"), "Add repo-r loss")) == {
        "a": "2506.00003"
    }


def test_a_method_that_the_framework_had_is_not_added():
    assert linked(loss("cispo"), a=head(loss("cispo"), "Add CISPO to the new trainer")) == {}


@pytest.mark.parametrize(
    ("subjects", "files", "expected"),
    [
        (["Add CISPO"], 90, {"a": "cispo"}),
        (["Speed up the tokenizer"], 2, {}),
        (["Add CISPO", *(f"Step {n}" for n in range(60))], 90, {}),
        ([], 2, {}),
    ],
)
def test_code_that_a_head_only_carries_along_is_not_its_proposal(subjects, files, expected):
    assert linked(a=head(loss("cispo"), *subjects, files=files)) == expected
