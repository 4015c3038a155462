"""Overrule single findings with the catalog's corrections."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from uptake.catalog.entries import CorrectionEntry
from uptake.domain.errors import InputError
from uptake.domain.findings import (
    Correction,
    Findings,
    FrameworkCopy,
    Implementation,
    ReleaseState,
    followed,
)
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Origin, Status, Tier

_OVERRULED = {"status", "tier", "date", "commit", "pull_request", "first_release"}


def corrected(findings: Findings, entries: Iterable[CorrectionEntry]) -> Findings:
    """A correction for a framework that is not tracked, or not read yet, waits."""
    slugs = {method.slug for method in findings.methods}
    for entry in entries:
        slug = followed(findings.slugs, entry.method)
        if slug not in slugs:
            raise InputError(f"{_name(entry)}: there is no method with this slug")
        copy = next(
            (c for c in findings.frameworks if c.framework.is_called(entry.framework)), None
        )
        if copy and copy.as_of:
            findings = _applied(findings, entry, slug, copy)
    return findings


def _name(entry: CorrectionEntry) -> str:
    return f"{entry.file}: the correction of {entry.method} in {entry.framework}"


def _applied(
    findings: Findings, entry: CorrectionEntry, slug: str, copy: FrameworkCopy
) -> Findings:
    def is_it(finding: Implementation | ReleaseState | Correction) -> bool:
        return finding.method == slug and finding.framework == copy.framework.name

    found = next(filter(is_it, findings.implementations), None)
    last_change = found.events[-1].commit if found else ""
    if not last_change.startswith(entry.while_last_change or ""):
        return findings
    implementations = list(filterfalse(is_it, findings.implementations))
    states = list(filterfalse(is_it, findings.release_states))
    if entry.status is not Status.ABSENT:
        implementations.append(new := _overruled(found or _asserted(entry, slug, copy), entry))
        states += _states(entry, new, list(filter(is_it, findings.release_states)), copy)
    mark = Correction(slug, copy.framework.name, entry.reason, entry.link)
    marks = [*filterfalse(is_it, findings.corrections), mark]
    return replace(
        findings, implementations=implementations, release_states=states, corrections=marks
    )


def _asserted(entry: CorrectionEntry, slug: str, copy: FrameworkCopy) -> Implementation:
    if not (entry.status and entry.commit and entry.date):
        raise InputError(f"{_name(entry)}: nothing was found, so give status, commit and date")
    name = copy.framework.name
    return Implementation(
        slug, name, entry.status, Tier.CORE, Origin.CORRECTION, name, entry.commit, entry.date
    )


def _overruled(found: Implementation, entry: CorrectionEntry) -> Implementation:
    changes: dict[str, Any] = entry.model_dump(include=_OVERRULED, exclude_none=True)
    if entry.settings is not None:
        changes["settings"] = tuple(
            Setting(
                key,
                value,
                shlex.join([key, *value.split()] if key[:2] == "--" else [f"{key}={value}"]),
            )
            for key, value in entry.settings.items()
        )
    if entry.status is Status.REMOVED:
        changes["settings"] = ()
    if entry.commit:
        changes = {"pull_request": None, "by_author": None, **changes}
    if entry.date:
        changes["date_is_upper_bound"] = False
    new = replace(found, origin=Origin.CORRECTION, **changes)
    never_left = found.status is Status.REMOVED and new.status is not Status.REMOVED
    later = () if never_left else tuple(e for e in new.events[1:] if e.date >= new.date)
    return replace(new, events=(new.history[0], *later))


def _states(
    entry: CorrectionEntry, new: Implementation, states: list[ReleaseState], copy: FrameworkCopy
) -> list[ReleaseState]:
    """The method is in every release from `first_release` up to, not including, `removed_in`."""
    if not (entry.first_release or entry.removed_in):
        return [] if entry.status is Status.UNRELEASED else states
    tags = [release.tag for release in copy.releases]
    if unknown := {new.first_release, entry.removed_in} - {None, *tags}:
        # One that lapses by itself must not stop the analysis when a tag is deleted upstream.
        if entry.while_last_change:
            return states
        raise InputError(f"{_name(entry)}: {min(map(str, unknown))} is not one of its release tags")
    start = tags.index(new.first_release) if new.first_release else len(tags)
    end = tags.index(entry.removed_in) if entry.removed_in else len(tags)
    found = {state.release: state for state in states if state.status is Status.AVAILABLE}
    gone = ReleaseState(new.method, new.framework, "", Status.REMOVED)
    there = replace(gone, status=Status.AVAILABLE, tier=new.tier, settings=new.settings)
    return [found.get(tag) or replace(there, release=tag) for tag in tags[start:end]] + [
        replace(gone, release=tag) for tag in tags[end:]
    ]
