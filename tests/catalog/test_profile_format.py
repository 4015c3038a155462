import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.profiled import PROFILE
from uptake.catalog.profiles.conditions import Condition
from uptake.catalog.profiles.formulas import compute, parse_formula, solve
from uptake.catalog.profiles.loading import load_profile, parse_profile
from uptake.catalog.profiles.values import UNKNOWN, items, scalar
from uptake.domain.errors import InputError

FORMULAS = ["x", "x - 1", "1 - x", "-x", "2 * x + y", "y / x", "(x + 1) / y", "x - y"]


@given(st.sampled_from(FORMULAS), st.floats(0.001, 1000))
def test_a_formula_is_solved_for_its_first_key(text, wanted):
    formula = parse_formula(text.replace("y", "4"))
    key, value = solve(formula, wanted, {})
    assert compute(formula, {key.name: value}) == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize("text", ["f(x)", "x ** 2", "x.y", "'x'", "x +", "x[y]"])
def test_a_formula_is_only_arithmetic(text):
    with pytest.raises(ValueError, match="no number or formula"):
        parse_formula(text)


def test_a_value_is_read_however_it_is_spelled():
    texts = ["True", "None", "3e-4", "1_000", "'k3'", "0.5_5.0"]
    assert [*map(scalar, texts)] == [True, None, 0.0003, 1000, "k3", "0.5_5.0"]
    assert items("[0.2, 0.28]", " ") == items("0.2 0.28", " ") == items("0.2_0.28", "_")


@pytest.mark.parametrize(
    ("written", "value", "holds"),
    [
        (False, None, True),
        ("null", False, False),
        (["a", "b"], "b", True),
        ({"not": "a"}, "a", False),
        ({"set": True}, 0, True),
        ({"above": "other"}, 3, True),
        ({"above": 0}, None, False),
        ({"has": "a"}, ("a", "b"), True),
        ({"items": 2}, (1,), False),
        ("a", UNKNOWN, None),
        ({"above": "missing"}, 3, None),
    ],
)
def test_conditions(written, value, holds):
    assert Condition.parse(written).holds("key", {"key": value, "other": 2}) is holds


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"cap - 1"', '"cup - 1"', "keys lacks cup"),
        ('anchors = "cispo"', 'anchors = "sispo"', "anchors lacks sispo"),
        ('ratio = "sequence"', 'ratio = "line"', "rules number 4: ratio cannot be 'line'"),
        ('scale = "none"', 'scales = "none"', "'scales' is no facet"),
        ("above = 0", "over = 0", "'over' is none of"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, old, new, message):
    (path := tmp_path / "lab.toml").write_text(PROFILE.replace(old, new))
    with pytest.raises(InputError, match=f"lab.toml.*{message}"):
        parse_profile(path)


def test_a_profile_whose_code_was_never_recorded_says_what_to_do(tmp_path):
    (path := tmp_path / "lab.toml").write_text(PROFILE)
    with pytest.raises(InputError, match="uptake profile record"):
        load_profile(path)
