import pytest

from tests.support.configs import read
from tests.support.profiled import PROFILE, rulebook
from tests.support.schemas import entry_point, key
from uptake.domain.problems import Problem, ProblemCode, Severity
from uptake.objective.upgrades import with_successors

RESPELT = PROFILE.replace(
    'samples = { key = "--samples", default = 1 }',
    'samples = [{ key = "--samples", before = "v2.0.0" }, { key = "--group-size" }]',
)
LISTED = '[successors]\n"--pretrain" = "--model"\n"--data" = "--not-here-yet"'


@pytest.mark.parametrize(
    ("release", "typed", "code", "expected"),
    [
        ("v2.0.0", "--samples", "removed", ("renamed", "--group-size")),
        ("v2.0.0", "--samples", "ignored", ("ignored", "--group-size")),
        ("v2.0.0", "--samples", "invalid_value", ("invalid_value", None)),
        ("v1.0.0", "--samples", "removed", ("removed", None)),
        ("v2.0.0", "--pretrain", "removed", ("renamed", "--model")),
        ("v2.0.0", "--data", "removed", ("removed", None)),
    ],
)
def test_the_profile_names_a_successor_that_shares_no_word(release, typed, code, expected):
    reading = read(f"python -m trainer.train {typed} 8", "run.sh")
    given = Problem(ProblemCode(code), Severity.ERROR, typed, "")
    target = rulebook(release, RESPELT + LISTED)
    [problem] = with_successors([given], reading, entry_point(key("--model")), target)
    assert (problem.code, problem.use) == expected
