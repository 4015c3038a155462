import datetime as dt

from uptake.audit.cohorts import cohorts, waits
from uptake.audit.pool import Pool
from uptake.audit.sample import matched_sample
from uptake.domain.audit import Landing, PoolPaper

START = dt.date(2025, 3, 31)


def after(days):
    return START + dt.timedelta(days=days)


def pool_of(**lags):
    papers = [PoolPaper(name, START) for name in lags]
    landings = {n: [Landing("a/b", n, after(lag))] for n, lag in lags.items() if lag is not None}
    return Pool.of(papers, landings)


def test_the_window_takes_its_last_day_and_code_that_came_first():
    [cohort] = cohorts(pool_of(early=-40, edge=180, late=181, never=None), 180, after(400))
    assert (cohort.quarter, len(cohort.papers)) == ("2025Q1", 4)
    assert [paper.arxiv_id for paper in cohort.included] == ["early", "edge"]


def test_a_cohort_is_complete_once_its_last_paper_has_had_the_window():
    pool = pool_of(only=None)
    verdicts = [
        cohorts(pool, 180, horizon)[0].complete for horizon in (after(179), after(180), None)
    ]
    assert verdicts == [False, True, False]


def test_a_quarter_that_is_still_running_is_not_complete():
    assert not cohorts(Pool.of([PoolPaper("a", after(1))], {}), 7, after(30))[0].complete


def test_part_of_a_quarter_is_no_complete_cohort():
    spans = [(after(-9), dt.date.max), (dt.date.min, after(-1)), (dt.date(2025, 1, 1), START)]
    pool = Pool.of([PoolPaper("a", after(-5))], {})
    verdicts = [cohorts(pool, 180, after(400), dates)[0].complete for dates in spans]
    assert verdicts == [False, False, True]


def test_a_paper_lands_once_per_framework_whatever_its_number_of_methods():
    landings = [
        Landing("a/b", "second", after(9), is_default=True),
        Landing("a/b", "first", after(5)),
        Landing("c/d", "first", after(2)),
    ]
    pool = Pool.of([PoolPaper("p", START)], {"p": landings})
    assert [each.framework for each in pool.included[0].landings] == ["c/d", "a/b"]
    [paper] = pool.in_frameworks({"a/b"}).included
    assert paper.landings == (Landing("a/b", "first", after(5), is_default=True),)
    assert pool.in_frameworks({"e/f"}).included == []


def test_a_landing_after_the_oldest_copy_is_censored_at_it():
    found = waits(pool_of(soon=10, late=300, never=None), after(100))
    assert [days for days, _ in found.included] == [10]
    assert found.waiting == {100: 2}


def test_the_sample_is_matched_by_quarter_and_barely_moves_as_papers_arrive():
    papers = [PoolPaper(f"q{day}-{n}", after(day)) for day in (0, 1) for n in range(60)]
    landings = {name: [Landing("a/b", name, START)] for name in ("q0-1", "q0-2")}
    sample = matched_sample(Pool.of(papers, landings)) - landings.keys()
    assert len(sample) == 6
    assert all(name.startswith("q0-") for name in sample)
    assert len(sample - matched_sample(Pool.of([*papers, PoolPaper("new", START)], landings))) <= 1
