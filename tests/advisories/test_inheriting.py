import datetime as dt
from dataclasses import replace

from uptake.advisories.inheriting import lacked_fixes, shared_coverage, with_cure
from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.domain.code import ReleaseTag
from uptake.domain.findings import FrameworkCopy
from uptake.domain.forks import ForkHistory, commit_mark, picked_mark
from uptake.domain.frameworks import Framework


def day(month):
    return dt.date(2026, month, 1)


def fix(letter, month, *affected):
    return Advisory("up/x", "up/x", letter * 40, day(month), AdvisoryKind.FIX, affected=affected)


RELEASES = [ReleaseTag(n, f"v{n}", str(n) * 40, day(2 * n)) for n in (1, 2, 3, 4)]
EARLY, LATE = fix("a", 3, "v1"), fix("b", 7, "v1", "v2", "v3")
FORK = FrameworkCopy(Framework("acme/x", "x", "x"), head="f" * 40)
FROM_V1 = [commit_mark(RELEASES[0].commit), commit_mark(FORK.head)]


def lacked(*marks):
    history = ForkHistory("up/x", {FORK.head: [*FROM_V1, *marks]})
    return list(lacked_fixes(FORK, history, [EARLY, LATE], RELEASES))


def test_a_cherry_pick_brings_no_earlier_fix():
    assert [one.commit for one in lacked()] == [EARLY.commit, LATE.commit]
    assert [one.commit for one in lacked(picked_mark(LATE.commit))] == [EARLY.commit]


def test_a_regression_that_was_cured_upstream_is_one_issue_with_its_fix():
    own = replace(fix("c", 1), kind=AdvisoryKind.REGRESSION)
    theirs = [replace(own, fixed_by=EARLY.commit)]
    assert not with_cure(own, theirs, lacked()).is_issue
    assert with_cure(own, theirs, []).is_issue


def test_a_forks_own_commits_do_not_count_as_read():
    whole = AdvisoryCoverage("acme/x", day(12), day(1), day(12))
    assert shared_coverage(whole, FROM_V1, RELEASES).read_through == RELEASES[0].date
    assert shared_coverage(whole, [], RELEASES) == AdvisoryCoverage("acme/x", day(12))
