import datetime as dt
from dataclasses import replace

from uptake.advisories.inheriting import Upstream, lacked_fixes, shared_coverage, with_cure
from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.domain.code import GitCommit, ReleaseTag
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


def lacked(upstream, *marks):
    history = ForkHistory("up/x", {FORK.head: [*FROM_V1, *marks]})
    return list(lacked_fixes(FORK, history, upstream))


def test_a_cherry_pick_brings_no_earlier_fix():
    upstream = Upstream([EARLY, LATE], RELEASES)
    assert [one.commit for one in lacked(upstream)] == [EARLY.commit, LATE.commit]
    assert [one.commit for one in lacked(upstream, picked_mark(LATE.commit))] == [EARLY.commit]


def test_a_fault_of_the_next_release_is_in_doubt_unless_the_fork_left_at_the_last():
    later = GitCommit(1, "d" * 40, dt.datetime(2026, 3, 1, tzinfo=dt.UTC), "", "", None, 0, 1)
    upstream = Upstream([fix("e", 5, "v2")], RELEASES, [later])
    assert lacked(upstream) == []
    for found in lacked(upstream, commit_mark(later.sha)), lacked(replace(upstream, commits=())):
        assert [one.only for one in found] == [
            "If you have the code that it mends, which came after v1."
        ]


def test_a_regression_that_no_release_had_is_one_issue_with_its_fix():
    own, cure = replace(fix("c", 2), kind=AdvisoryKind.REGRESSION), fix("e", 3)
    upstream = Upstream([replace(own, fixed_by=cure.commit), cure], RELEASES)
    assert lacked(upstream) == []
    [found] = lacked(upstream, commit_mark(own.commit))
    assert (found.commit, found.branch_lacks, found.only) == (cure.commit, True, None)
    assert not with_cure(own, upstream, [found]).is_issue


def test_a_forks_own_commits_do_not_count_as_read():
    whole = AdvisoryCoverage("acme/x", day(12), day(1), day(12))
    assert shared_coverage(whole, day(2)).read_through == day(2)
    assert shared_coverage(whole, None) == AdvisoryCoverage("acme/x", day(12))
