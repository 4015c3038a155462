import pytest

from tests.support.configs import read
from tests.support.profiled import PROFILE, rulebook
from uptake.domain.problems import Problem, ProblemCode, Severity
from uptake.objective.binding import bind
from uptake.objective.upgrades import with_successors


@pytest.mark.parametrize(
    ("spelling", "code", "expected"),
    [
        ("--group-size", "removed", ("renamed", "--group-size")),
        ("--group-size", "ignored", ("ignored", "--group-size")),
        ("--group-size", "invalid_value", ("invalid_value", None)),
        ("--samples", "removed", ("removed", None)),
    ],
)
def test_the_profile_names_a_successor_that_shares_no_word(spelling, code, expected):
    before = bind(rulebook(), read("python -m trainer.train --samples 8", "run.sh"))
    target = rulebook(text=PROFILE.replace("--samples", spelling))
    given = Problem(ProblemCode(code), Severity.ERROR, "--samples", "")
    [problem] = with_successors([given], before, target)
    assert (problem.code, problem.use) == expected
