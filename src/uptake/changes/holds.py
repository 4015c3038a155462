"""Distrust findings that shrink: the framework keeps its old ones until an operator accepts."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from uptake.domain.findings import Findings, followed
from uptake.domain.holds import Baseline, HeldFramework, HoldState, release_loss
from uptake.domain.pulls import JudgedPull, PullHead
from uptake.domain.vocabulary import IN_THE_CODE

# By framework, the methods and releases whose loss an operator has accepted.
Accepted = Mapping[str, Collection[str]]
# Maintainers do delete a bad tag or two, and answers for it should end at once.
_TAGS_WITHDRAWN_ON_PURPOSE = 2


def is_too_many(dropped: int, before: int) -> bool:
    """Over a fifth."""
    return dropped * 5 > before


def judge_holds(
    new: Findings,
    previous: Findings,
    earlier: HoldState,
    read_repositories: Collection[str],
    accepted: Accepted,
    *,
    with_all_layers: bool,
    now: dt.datetime,
) -> HoldState:
    holds, baselines = {}, {}
    for copy in new.frameworks:
        name = copy.framework.name
        # With no baseline there is nothing of our own to lose, at most starter findings.
        baseline, hold = earlier.baselines.get(name), earlier.holds.get(name)
        # An operator who leaves out a layer means to see less. That neither starts nor ends a hold.
        if baseline and with_all_layers:
            before = {followed(new.slugs, slug) for slug in _present(previous, name)}
            methods = before - _present(new, name)
            if not baseline.with_all_layers and baseline.head == copy.head and not hold:
                # The layers that were left out are back, and overrule what was found without them.
                methods = set()
            tags = _tags(previous, name)
            releases = set(map(release_loss, tags - _tags(new, name)))
            lost_methods, lost_tags = (
                len(lost.difference(accepted.get(name, ()))) for lost in (methods, releases)
            )
            shrinks = is_too_many(lost_methods, len(before)) or (
                lost_tags > _TAGS_WITHDRAWN_ON_PURPOSE and is_too_many(lost_tags, len(tags))
            )
            since, dropped = hold.since if hold else now, sorted(methods) + sorted(releases)
            hold = HeldFramework(name, since, len(before), dropped) if shrinks else None
        if baseline and hold:
            holds[name], baselines[name] = hold, baseline
        elif copy.head and set(copy.framework.repositories).issubset(read_repositories):
            baselines[name] = Baseline(name, copy.head, with_all_layers)
    return HoldState(holds, baselines)


def with_held_findings(
    new: Findings,
    previous: Findings,
    held: Collection[str],
    heads: Mapping[str, Sequence[PullHead]],
) -> Findings:
    """A finding on a pull request counts only while its head is the same."""
    current = {(name, head.number, head.head) for name in heads for head in heads[name]}
    pulls = [
        pull
        for pull in previous.pulls
        if isinstance(pull, JudgedPull) and (pull.repository, pull.number, pull.head) in current
    ]
    kept = replace(previous, pulls=[*pulls]).only(held)
    kept = kept.renamed({slug: followed(new.slugs, slug) for slug in kept.slugs_in_use})
    # The new analysis may lack some of these methods, or the options that lead to them.
    used = kept.slugs_in_use
    lacking = used - {method.slug for method in new.methods}
    methods = [method for method in previous.methods if method.slug in lacking]
    keys = {(slug, key): kind for (slug, key), kind in previous.keys.items() if slug in used}
    return replace(
        new.with_frameworks_of(kept), methods=new.methods + methods, keys=keys | new.keys
    )


def _present(findings: Findings, framework: str) -> set[str]:
    return {
        found.method
        for found in findings.implementations
        if found.framework == framework and found.status in IN_THE_CODE
    }


def _tags(findings: Findings, framework: str) -> set[str]:
    copies = (copy for copy in findings.frameworks if copy.framework.name == framework)
    return {release.tag for copy in copies for release in copy.releases}
