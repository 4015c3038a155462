import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.domain.findings import Method
from uptake.domain.papers import CoinedName, PaperProfile
from uptake.domain.vocabulary import Origin, Subject
from uptake.names.finder import Finder
from uptake.names.spelling import fold, shape


def day(arxiv_id):
    return dt.date(2000 + int(arxiv_id[:2]), int(arxiv_id[2:4]), 1)


def method(slug, name, arxiv_id, origin=Origin.CATALOG, **more):
    return Method(slug, name, origin, Subject.RL, day(arxiv_id), arxiv_id, **more)


def paper(arxiv_id, title, *name):
    return PaperProfile(arxiv_id, title, day(arxiv_id), names=(CoinedName(*name),) if name else ())


FINDER = Finder(
    [
        method("grpo", "GRPO", "2402.00001"),
        method("dr-grpo", "Dr. GRPO", "2503.00001"),
        method("reinforce-pp", "REINFORCE++", "2501.00001"),
        method("prime", "PRIME", "2502.00001"),
        method("dapo", "DAPO", "2503.00002"),
        method("clip-higher", "Clip-higher", "2503.00002", part_of="dapo"),
        method("sapo", "SAPO", "2511.00001", expansion="Soft Adaptive Policy Optimization"),
        method("swarm", "SAPO", "2509.00001", Origin.DISCOVERY),
        method("river", "RiVER", "2606.00001", Origin.DISCOVERY),
        method("repo", "RePO", "2506.00001", Origin.DISCOVERY),
    ],
    [
        paper("2509.00001", "Sharing Is Caring", "SAPO", "Swarm sAmpling Policy Optimization"),
        paper("2606.00001", "Ranking Rollouts Without Any Ground Truth: A Study", "RiVER"),
        paper("2601.00001", "One", "CARE"),
        paper("2605.00001", "Two", "CARE"),
        paper("2604.00001", "Three", "Switch-Reasoner"),
        paper("2604.00002", "Four", "Polaris"),
        *(paper(f"2401.0000{n}", "On RAG") for n in range(3)),
        paper("2604.00003", "Five", "RAG"),
    ],
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RiVER works", ["river"]),
        ("the driver crossed a river. River RIVER", []),
        ("我们用了RiVER算法，还有grpo。", ["river", "grpo"]),
        ("ＧＲＰＯ", ["grpo"]),
        ("dr_grpo, DrGRPO and Dr.  GRPO", ["dr-grpo"]),
        ("Set the clip, higher is better", []),
        ("reinforce++ beats GRPO+LoRA", ["reinforce-pp", "grpo"]),
        ("GRPO-based", ["grpo"]),
        ("Flow-GRPO on DAPO-Math-17k", []),
        ("a prime repo", []),
        ("PRIME and RePO", ["prime", "repo"]),
        ("**Switch-Reasoner**", ["2604.00001"]),
        ("as Polaris shows", ["2604.00002"]),
        ("It is north. Polaris shines.", []),
        ("we use RAG", []),
        ("title = {ranking rollouts without any\n   {Ground} truth - a study}", ["river"]),
        ("Ranking Rollouts Without Any Ground", []),
        ("arxiv.org/abs/2503.00002v2", ["dapo"]),
        ("clip higher, from 2503.00002.", ["clip-higher"]),
        ("SAPO", ["sapo"]),
        ("SAPO (arXiv:2509.00001)", ["swarm"]),
        ("Swarm Sampling Policy Optimization, or SAPO", ["swarm"]),
        ("Step Aware Preference Optimization (SAPO)", []),
    ],
)
def test_what_a_text_refers_to(text, expected):
    found = FINDER.find(text)
    assert [each.method or each.arxiv_id for each in found.references] == expected
    assert not found.ambiguous


def test_a_shared_name_is_ambiguous_unless_the_date_decides():
    (ambiguity,) = FINDER.find("Try CARE").ambiguous
    assert {each.arxiv_id for each in ambiguity.candidates} == {"2601.00001", "2605.00001"}
    assert FINDER.find("Try CARE", dt.date(2026, 2, 1)).references[0].arxiv_id == "2601.00001"
    assert FINDER.find("Try SAPO", dt.date(2025, 9, 5)).references[0].method == "swarm"
    assert not FINDER.find("Try RiVER", dt.date(2025, 1, 1)).references


def test_only_a_cited_id_is_unresolved():
    assert FINDER.find("arXiv:2412.99999 at step 2412.12345").unresolved == ("2412.99999",)


def test_a_megabyte_without_a_space_is_read():
    assert FINDER.find("GRPO " + "A" * 1_000_000).references[0].method == "grpo"


def test_a_finder_without_names_finds_nothing():
    assert Finder([], []).find("GRPO").references == ()


@given(st.text(), st.text())
def test_a_name_is_found_among_any_text(before, after):
    text = f"{before} ; RiVER ; {after}"
    assert len(fold(shape(text))) == len(shape(text))
    assert "river" in [each.method for each in FINDER.find(text).references]
