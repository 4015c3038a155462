import datetime as dt
from dataclasses import replace

import pytest

from uptake.advisories.bearing import RunFacts, affects, applies, is_shared_with
from uptake.advisories.standing import IssueCounts, brief_line, lowest_release_without, status_line
from uptake.catalog.profiles.values import UNKNOWN
from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.domain.objective import AnswerBasis
from uptake.domain.vocabulary import Subject

DAY = dt.date(2026, 3, 1)
FIX = Advisory("a/b", "a/b", "f" * 40, DAY, AdvisoryKind.FIX, affected=("v1", "v2"))
FIX = replace(FIX, basis=AnswerBasis.MODEL_READ)
VALUES = {"backend": "fsdp", "parallel": 1, "unopened": UNKNOWN}
RUN = RunFacts(
    {"gspo": True, "tis": False}, ["GRPOTrainer"], True, VALUES.get, {"backend"}.__contains__
)


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({}, True),
        ({"methods": ("cispo", "gspo")}, True),
        ({"methods": ("cispo",)}, False),
        ({"methods": ("tis",)}, None),
        ({"when": ({"backend": "megatron"},)}, False),
        ({"when": ({"backend": "megatron"}, {"parallel": {"below": 2}})}, True),
        ({"when": ({"backend": "fsdp", "unopened": True},)}, None),
        ({"when": ({"backend": "megatron", "unopened": True},)}, False),
        ({"when": ({"not_in_this_release": True},)}, False),
        ({"unset": ("backend",)}, False),
        ({"unset": ("parallel",)}, True),
        ({"trainers": ("GRPO*Trainer",)}, True),
        ({"trainers": ("RLOOTrainer",)}, False),
        ({"trainers": ("scripts/grpo.py",)}, None),
        ({"only": "With several GPUs."}, None),
        ({"start_is_known": False}, None),
        ({"basis": AnswerBasis.DETECTED}, None),
    ],
)
def test_whether_it_applies_to_a_run(fields, verdict):
    assert applies(replace(FIX, **fields), RUN) is verdict


def test_shared_code_is_not_run_by_what_is_no_rl():
    assert applies(FIX, replace(RUN, is_rl=False)) is False
    assert is_shared_with(FIX, Subject.RL, [])
    assert not is_shared_with(FIX, Subject.PREFERENCE, [])
    assert not is_shared_with(replace(FIX, methods=("tis",)), Subject.RL, [])
    assert is_shared_with(replace(FIX, methods=("grpo",)), Subject.RL, [])


def test_the_default_branch_has_every_fix_and_each_regression_that_has_none():
    regression = replace(FIX, kind=AdvisoryKind.REGRESSION)
    assert not affects(FIX, None)
    assert affects(FIX, "v2")
    assert not affects(FIX, "v2", commits=[FIX.commit])
    assert affects(regression, None)
    assert not affects(replace(regression, fixed_by="e" * 40), None)


def test_a_free_release_between_two_affected_ones_is_not_the_lowest():
    issues = [replace(FIX, affected=("v1", "v3"))]
    assert lowest_release_without(issues, ["v1", "v2", "v3", "v4"]) == "v4"
    assert lowest_release_without(issues, ["v1", "v2", "v3"]) is None


def test_none_known_and_not_looked_read_differently():
    none = IssueCounts("v2", 0, 0, None)
    assert status_line(none, None) == "We have not looked for known issues; bug reports not read."
    read = AdvisoryCoverage("a/b", DAY, dt.date(2025, 7, 1), DAY)
    assert status_line(replace(none, open_reports=0), read) == (
        "v2: no known issue; no open report. Commits of 2025-07-01 to 2026-03-01 read by a model."
    )
    assert "Only detected" in status_line(none, AdvisoryCoverage("a/b", DAY))
    assert [brief_line(none, one) for one in (None, AdvisoryCoverage("a/b", DAY), read)] == [
        "We have not looked for known issues",
        "v2: no known issue (only detected)",
        "v2: no known issue",
    ]
    assert brief_line(replace(none, open_reports=2), read) == "v2: no known issue; 2 open reports"
    later = replace(read, examined_through=dt.date(2026, 4, 1))
    assert "the rest only detected, to 2026-04-01" in status_line(none, later)
