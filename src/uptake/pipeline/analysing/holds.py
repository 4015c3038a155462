"""Distrust findings that shrink: the framework keeps its old ones until an operator accepts."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from uptake.domain.findings import Findings, FrameworkCopy, followed
from uptake.domain.frameworks import Framework
from uptake.domain.holds import release_loss
from uptake.domain.pulls import PullHead
from uptake.domain.vocabulary import Status
from uptake.store.facts.code import repository_states
from uptake.store.findings import holds as store
from uptake.store.findings.holds import Baseline, Hold

# By framework, the methods and releases whose loss an operator has accepted.
Accepted = Mapping[str, Collection[str]]
# Maintainers do delete a bad tag or two, and answers for it should end at once.
_TAGS_WITHDRAWN_ON_PURPOSE = 2
_OF_A_METHOD = ("implementations", "release_states", "fixes", "pulls", "corrections")
_OF_A_FRAMEWORK = (*_OF_A_METHOD, "mentions", "review_items")


def is_too_many(dropped: int, before: int) -> bool:
    """Over a fifth."""
    return dropped * 5 > before


def hold_back(
    connection: Connection,
    findings: Findings,
    heads: Mapping[str, Sequence[PullHead]],
    accepted: Accepted,
    with_all_layers: bool,
) -> None:
    """Call it before `findings` are saved. It gives each held framework its stored ones back."""
    baselines, earlier = store.load_baselines(connection), store.load_holds(connection)
    read = repository_states(connection).keys()
    holds, following = [], []
    for copy in list(findings.frameworks):
        name = copy.framework.name
        # With no baseline there is nothing of our own to lose, at most starter findings.
        baseline, hold = baselines.get(name), earlier.get(name)
        # An operator who leaves out a layer means to see less. That neither starts nor ends a hold.
        if baseline and with_all_layers:
            hold = _judge(connection, findings, copy, baseline, accepted.get(name, ()), hold)
        if baseline and hold:
            _keep_stored(connection, findings, copy.framework, heads)
            holds.append(hold)
            following.append(baseline)
        elif copy.head and read >= set(copy.framework.repositories):
            following.append(Baseline(name, copy.head, with_all_layers))
    store.save_holds(connection, holds, following)


def _judge(
    connection: Connection,
    findings: Findings,
    copy: FrameworkCopy,
    baseline: Baseline,
    accepted: Collection[str],
    earlier: Hold | None,
) -> Hold | None:
    name = copy.framework.name
    before = {followed(findings.slugs, slug) for slug in store.present_methods(connection, name)}
    after = {
        each.method
        for each in findings.implementations
        if each.framework == name and each.status is not Status.REMOVED
    }
    methods = before - after
    if not baseline.with_all_layers and baseline.head == copy.head and not earlier:
        # The layers that were left out are back, and overrule what was found without them.
        methods = set()
    tags = store.release_tags(connection, name)
    releases = set(map(release_loss, tags - {each.tag for each in copy.releases}))
    lost_methods, lost_releases = (len(each.difference(accepted)) for each in (methods, releases))
    has_lost_tags = lost_releases > _TAGS_WITHDRAWN_ON_PURPOSE and is_too_many(
        lost_releases, len(tags)
    )
    if not (has_lost_tags or is_too_many(lost_methods, len(before))):
        return None
    since = earlier.since if earlier else dt.datetime.now(dt.UTC)
    return Hold(name, since, len(before), sorted(methods) + sorted(releases))


def _keep_stored(
    connection: Connection,
    findings: Findings,
    framework: Framework,
    heads: Mapping[str, Sequence[PullHead]],
) -> None:
    stored = store.load_findings_of(connection, framework, heads)
    findings.frameworks = [
        stored.frameworks[0] if each.framework == framework else each
        for each in findings.frameworks
    ]
    used: set[str] = set()
    for part in _OF_A_FRAMEWORK:
        kept = getattr(stored, part)
        if part in _OF_A_METHOD:
            kept = _with_current_slugs(findings, kept)
            used.update(each.method for each in kept)
        others = [each for each in getattr(findings, part) if each.framework != framework.name]
        setattr(findings, part, others + kept)
    # The new analysis may lack some of these methods, or the options that lead to them.
    if missing := used - {method.slug for method in findings.methods}:
        methods = store.load_methods(connection)
        findings.methods += [methods[slug] for slug in sorted(missing) if slug in methods]
    findings.keys = store.load_keys(connection, used) | findings.keys


def _with_current_slugs(findings: Findings, records: list[Any]) -> list[Any]:
    """Where two methods have become one, the records of one of them stand for it."""
    slugs = {each.method for each in records}
    standing = {followed(findings.slugs, slug): slug for slug in sorted(slugs)}
    standing |= {slug: slug for slug in standing.keys() & slugs}
    current = {old: new for new, old in standing.items()}
    return [replace(e, method=current[e.method]) for e in records if e.method in current]
