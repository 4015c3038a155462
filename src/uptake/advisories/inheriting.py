"""The fixes that an upstream has made and its fork lacks."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from uptake.advisories.titles import unique_title
from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.domain.code import ReleaseTag
from uptake.domain.findings import FrameworkCopy
from uptake.domain.forks import ForkHistory, commit_mark, picked_mark, title_mark

_BRANCH = ""


def lacked_fixes(
    fork: FrameworkCopy,
    history: ForkHistory,
    advisories: Sequence[Advisory],
    releases: Sequence[ReleaseTag],
) -> Iterator[Advisory]:
    """`advisories` and `releases` are the upstream's. The fork's own history gives the rest."""
    trees = {release.tag: release.commit for release in fork.releases}
    trees[_BRANCH] = fork.head or ""
    tagged = {release.commit: release.tag for release in releases}
    marks = {tag: set(history.marks.get(commit, ())) for tag, commit in trees.items()}
    bounds = {
        tag: (tagged[commit],) if commit in tagged else _between(marks[tag], advisories, releases)
        for tag, commit in trees.items()
    }
    for fix in (advisory for advisory in advisories if advisory.kind is AdvisoryKind.FIX):
        holding = [tag for tag in trees if _holds(marks[tag], fix)]
        affected = [t for t in trees if t not in holding and set(bounds[t]) & set(fix.affected)]
        if not affected:
            continue
        # Only a tree that was made from a release with the fault is known to have it.
        is_certain = all(bounds[tag][0] in fix.affected for tag in affected)
        yield replace(
            fix,
            framework=fork.framework.name,
            affected=tuple(tag for tag in affected if tag != _BRANCH),
            branch_lacks=_BRANCH in affected,
            upstream_release=fix.first_release,
            first_release=next(filter(None, holding), None),
            start_is_known=fix.start_is_known and is_certain,
        )


def with_cure(own: Advisory, theirs: Sequence[Advisory], lacked: Sequence[Advisory]) -> Advisory:
    """A regression whose fix the fork lacks is one issue with that fix, as it is upstream."""
    cure = next((one.fixed_by for one in theirs if one.commit == own.commit), None)
    for fix in lacked:
        if fix.commit == cure and fix.branch_lacks and set(own.affected) <= set(fix.affected):
            return replace(own, fixed_by=cure)
    return own


def shared_coverage(
    coverage: AdvisoryCoverage, marks: Collection[str], landmarks: Sequence[Advisory | ReleaseTag]
) -> AdvisoryCoverage:
    """A model read the upstream's commits, and none of the fork's own."""
    shared = _last_shared(marks, landmarks)
    if shared and coverage.read_since and coverage.read_through and shared >= coverage.read_since:
        return replace(coverage, read_through=min(shared, coverage.read_through))
    return AdvisoryCoverage(coverage.framework, coverage.examined_through)


def _last_shared(
    marks: Collection[str], landmarks: Sequence[Advisory | ReleaseTag]
) -> dt.date | None:
    return max((one.date for one in landmarks if commit_mark(one.commit) in marks), default=None)


def _holds(marks: Collection[str], fix: Advisory) -> bool:
    title = unique_title(fix.title)
    signs = commit_mark(fix.commit), picked_mark(fix.commit), title and title_mark(title)
    return any(sign in marks for sign in signs)


def _between(
    marks: Collection[str], advisories: Sequence[Advisory], releases: Sequence[ReleaseTag]
) -> tuple[str, ...]:
    """The upstream's last release before the tree left it, and the next. Empty if not known."""
    if not (shared := _last_shared(marks, [*advisories, *releases])):
        return ()
    last = max((n for n, release in enumerate(releases) if release.date <= shared), default=0)
    return tuple(release.tag for release in releases[last : last + 2])
