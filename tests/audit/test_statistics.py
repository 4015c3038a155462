import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep

from uptake.audit.statistics import difference, kaplan_meier, wilson

days = st.lists(st.integers(0, 12), max_size=15)


@pytest.mark.parametrize(("part", "whole"), [(5, 72), (0, 10), (10, 10), (1, 1), (37, 1598)])
def test_wilson_agrees_with_scipy(part, whole):
    expected = stats.binomtest(part, whole).proportion_ci(method="wilson")
    found = wilson(part, whole)
    assert (found.value, found.low, found.high) == pytest.approx((part / whole, *expected))


def test_no_trials_give_no_estimate():
    assert wilson(0, 0) is None


@pytest.mark.parametrize("counts", [(14, 34, 9, 90), (0, 5, 3, 8), (4, 4, 0, 6)])
def test_the_gap_agrees_with_statsmodels(counts):
    gap = difference(wilson(*counts[:2]), wilson(*counts[2:]))
    expected = confint_proportions_2indep(*counts, method="newcomb")
    assert (gap.low, gap.high) == pytest.approx(expected)


def test_kaplan_meier_on_a_worked_case():
    steps = kaplan_meier([1, 3, 3], [2, 3, 9])
    assert [(step.day, step.at_risk, step.events) for step in steps] == [(1, 6, 1), (3, 4, 2)]
    assert [step.share.value for step in steps] == pytest.approx([1 / 6, 1 - 5 / 6 * 2 / 4])


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
@given(days.filter(bool), days)
def test_kaplan_meier_agrees_with_scipy(events, censored):
    curve = stats.ecdf(stats.CensoredData(uncensored=events, right=censored)).cdf
    interval = curve.confidence_interval(method="log-log")
    for step in kaplan_meier(events, censored):
        assert step.share.value == pytest.approx(curve.evaluate(step.day))
        if step.events < step.at_risk:
            expected = tuple(float(end.evaluate(step.day)) for end in (interval.low, interval.high))
            assert (step.share.low, step.share.high) == pytest.approx(expected)
