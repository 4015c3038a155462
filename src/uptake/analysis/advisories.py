"""Join the detected advisories with the catalog's, and note how far we have looked."""

from dataclasses import replace

from uptake.advisories.curation import coverage_of, curated, with_wholes
from uptake.advisories.history import RepositoryHistory
from uptake.advisories.inheriting import Upstream, lacked_fixes, shared_coverage, with_cure
from uptake.advisories.key_names import typed_keys, with_typed_keys
from uptake.analysis.inputs import AnalysisInputs
from uptake.catalog.advisories.loading import ReadCommits
from uptake.domain.advisories import Advisory
from uptake.domain.findings import Findings, FrameworkCopy
from uptake.domain.forks import commit_mark


def with_advisories(findings: Findings, inputs: AnalysisInputs, with_catalog: bool) -> Findings:
    advisories: list[Advisory] = []
    coverage = []
    wholes = {method.slug: method.part_of for method in findings.methods if method.part_of}
    for copy in findings.frameworks:
        name = copy.framework.name
        read = inputs.read_commits[name] if with_catalog else ReadCommits()
        histories = [
            RepositoryHistory(name, code, inputs.patches[repository], copy.releases)
            for repository in copy.framework.repositories
            if name not in inputs.stand_in.frameworks and (code := inputs.facts.get(repository))
        ]
        own = findings.only([name])
        if histories and all(history.examined_through for history in histories):
            coverage.append(coverage_of(name, histories[0], read))
        else:
            # After an upgrade, what was known stands until the commits are read again.
            own = inputs.previous.only([name]) if histories else own
            coverage += own.advisory_coverage
            histories = []
        found = curated(own.advisories, read, histories, [tag.tag for tag in copy.releases])
        keys = (
            typed_keys(profiled.anchored.profile) if (profiled := inputs.profiles.get(name)) else {}
        )
        advisories += (with_typed_keys(with_wholes(advisory, wholes), keys) for advisory in found)
    findings = replace(findings, advisories=advisories, advisory_coverage=coverage)
    for copy in findings.frameworks:
        if copy.head and copy.framework.name in inputs.forks:
            findings = _with_inherited(findings, inputs, copy)
    return findings


def _with_inherited(findings: Findings, inputs: AnalysisInputs, fork: FrameworkCopy) -> Findings:
    """An upstream that is not tracked still has its starter findings."""
    name, history = fork.framework.name, inputs.forks[fork.framework.name]
    tracked = findings.only([history.upstream])
    if tracked.frameworks:
        commits = code.commits if (code := inputs.facts.get(history.upstream)) else []
        upstream = Upstream(tracked.advisories, tracked.frameworks[0].releases, commits)
    elif shipped := inputs.starter.frameworks.get(history.upstream):
        upstream = Upstream(shipped.advisories, shipped.releases)
    else:
        return findings
    own = {advisory.commit for advisory in findings.advisories if advisory.framework == name}
    lacked = [fix for fix in lacked_fixes(fork, history, upstream) if fix.commit not in own]
    advisories = [
        with_cure(advisory, upstream, lacked) if advisory.framework == name else advisory
        for advisory in findings.advisories
    ]
    # A head that is one of the upstream's releases has no marks of its own.
    marks = set(history.marks.get(fork.head or "", [commit_mark(fork.head or "")]))
    coverage = [
        shared_coverage(looked, upstream.last_shared(marks)) if looked.framework == name else looked
        for looked in findings.advisory_coverage
    ]
    return replace(findings, advisories=advisories + lacked, advisory_coverage=coverage)
