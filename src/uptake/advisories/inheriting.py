"""The fixes that an upstream has made and its fork lacks."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from uptake.advisories.titles import unique_title
from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.domain.code import GitCommit, ReleaseTag
from uptake.domain.findings import FrameworkCopy
from uptake.domain.forks import ForkHistory, commit_mark, picked_mark, title_mark

_BRANCH = ""


@dataclass(frozen=True)
class Upstream:
    """One that was never synced has no `commits`."""

    advisories: Sequence[Advisory]
    releases: Sequence[ReleaseTag]
    commits: Sequence[GitCommit] = ()

    def last_shared(self, marks: Collection[str]) -> dt.date | None:
        known = [(advisory.commit, advisory.date) for advisory in self.advisories]
        known += [(release.commit, release.date) for release in self.releases]
        known += [(commit.sha, commit.date) for commit in self.commits]
        return max((day for sha, day in known if commit_mark(sha) in marks), default=None)

    def releases_around(self, marks: Collection[str]) -> tuple[str, ...]:
        """The last release before a tree left, and the next unless it left right at that one."""
        if not (shared := self.last_shared(marks)):
            return ()
        last = max(
            (n for n, release in enumerate(self.releases) if release.date <= shared), default=0
        )
        around = self.releases[last : last + 2]
        if self.commits and around and around[0].date == shared:
            around = around[:1] if commit_mark(around[0].commit) in marks else around
        return tuple(release.tag for release in around)


def lacked_fixes(
    fork: FrameworkCopy, history: ForkHistory, upstream: Upstream
) -> Iterator[Advisory]:
    trees = {release.tag: release.commit for release in fork.releases}
    trees[_BRANCH] = fork.head or ""
    tagged = {release.commit: release.tag for release in upstream.releases}
    marks = {tag: set(history.marks.get(commit, ())) for tag, commit in trees.items()}
    around = {
        tag: (tagged[commit],) if commit in tagged else upstream.releases_around(marks[tag])
        for tag, commit in trees.items()
    }
    causes = {advisory.fixed_by: advisory for advisory in upstream.advisories if advisory.fixed_by}

    def has_fault(tag: str, fix: Advisory) -> bool | None:
        """None where the fault came between two releases, as the tree did."""
        if (cause := causes.get(fix.commit)) and around[tag] and marks[tag]:
            return _holds(marks[tag], cause)
        found = [release in fix.affected for release in around[tag]]
        return any(found) and (found[0] or None)

    for fix in (advisory for advisory in upstream.advisories if advisory.kind is AdvisoryKind.FIX):
        holding = [tag for tag in trees if _holds(marks[tag], fix)]
        verdicts = {tag: has_fault(tag, fix) for tag in trees if tag not in holding}
        if not (affected := [tag for tag in verdicts if verdicts[tag] is not False]):
            continue
        doubt = f"If you have the code that it mends, which came after {around[affected[0]][0]}."
        yield replace(
            fix,
            framework=fork.framework.name,
            affected=tuple(tag for tag in affected if tag != _BRANCH),
            branch_lacks=_BRANCH in affected,
            upstream_release=fix.first_release,
            first_release=next(filter(None, holding), None),
            start_is_known=fix.start_is_known and None not in verdicts.values(),
            only=fix.only if any(verdicts.values()) else f"{fix.only or ''} {doubt}".strip(),
        )


def with_cure(own: Advisory, upstream: Upstream, lacked: Sequence[Advisory]) -> Advisory:
    """A regression whose fix the fork lacks is one issue with that fix, as it is upstream."""
    cure = next(
        (theirs.fixed_by for theirs in upstream.advisories if theirs.commit == own.commit), None
    )
    return replace(own, fixed_by=cure) if any(fix.commit == cure for fix in lacked) else own


def shared_coverage(coverage: AdvisoryCoverage, shared: dt.date | None) -> AdvisoryCoverage:
    """A model read the upstream's commits, to the last `shared` one, and none of the fork's own."""
    if shared and coverage.read_since and coverage.read_through and shared >= coverage.read_since:
        return replace(coverage, read_through=min(shared, coverage.read_through))
    return AdvisoryCoverage(coverage.framework, coverage.examined_through)


def _holds(marks: Collection[str], advisory: Advisory) -> bool:
    title = unique_title(advisory.title)
    signs = commit_mark(advisory.commit), picked_mark(advisory.commit), title and title_mark(title)
    return any(sign in marks for sign in signs)
