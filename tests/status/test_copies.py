import datetime as dt

import pytest

from tests.support.schemas import key, schema
from uptake.domain.findings import Evidence, ReleaseState
from uptake.domain.objective import AnswerBasis, How
from uptake.domain.offers import CodePlace, Enable, ProfiledOffer
from uptake.domain.trees import SourceTree
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Status, Tier
from uptake.status.case import Case, CodeCoverage, CodeFindings
from uptake.status.copies import CopyCase, decide_for_copy

DAY = dt.date(2026, 1, 1)
WITHOUT, WITH = (schema(key("loss", choices=choices)) for choices in (("ppo",), ("ppo", "gspo")))
FREE_TEXT = schema(key("loss"))


def status(value="gspo", **copy):
    """Of a method that v2 has and v1 lacks."""
    evidence = Evidence("lab/x", "c", "recipe/gspo.py", 1, "")
    setting = Setting("loss", value, f"loss={value}")
    state = ReleaseState(
        "gspo", "lab/x", "v2", Status.AVAILABLE, settings=(setting,), evidence=evidence
    )
    case = Case(
        CodeFindings(states={"v2": state}), CodeCoverage("lab/x", DAY, {"v1": DAY, "v2": DAY})
    )
    return decide_for_copy(case, CopyCase(**copy), "GSPO").verdict.status


@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        ({"neighbours": {"v1": None, "v2": None}}, "unknown"),
        ({"neighbours": {"v1": WITHOUT, "v2": WITH}, "schema": WITH}, "available"),
        ({"neighbours": {"v1": WITHOUT}, "schema": WITHOUT}, "absent"),
        ({"neighbours": {"v1": WITHOUT}, "schema": WITHOUT, "adds_keys": True}, "unknown"),
        ({"neighbours": {"v2": WITH}, "schema": WITHOUT}, "unknown"),
        ({"neighbours": {"v2": FREE_TEXT}, "schema": FREE_TEXT}, "available"),
        ({"neighbours": {"v2": FREE_TEXT}, "schema": FREE_TEXT, "is_placed": False}, "unknown"),
    ],
)
def test_its_keys_decide_and_else_its_neighbours_must_agree(copy, expected):
    assert status(**copy) == expected


def test_a_package_without_the_recipes_does_not_have_their_methods():
    wheel = SourceTree.of({"x/loss.py": ""})
    assert status(neighbours={"v2": FREE_TEXT}, schema=FREE_TEXT, tree=wheel) == "unknown"


def test_a_general_key_is_no_proof_where_a_neighbour_has_it_without_the_method():
    assert status("0.5", neighbours={"v1": FREE_TEXT}, schema=FREE_TEXT) == "absent"
    assert status("0.5", neighbours={"v1": None}, schema=FREE_TEXT) == "absent"


@pytest.mark.parametrize(("true_of", "expected"), [(None, "available"), ("v1", "unknown")])
def test_a_profile_decides_only_where_the_copys_own_code_is_what_it_read(true_of, expected):
    enable, place = Enable("train", (), "train", true_of=true_of), CodePlace("c", "loss.py", 3)
    offer = ProfiledOffer(enable, How.ALWAYS_ON, AnswerBasis.MODEL_READ, Tier.CORE, (), place)
    assert status(neighbours={"v1": None, "v2": None}, offer=offer) == expected
