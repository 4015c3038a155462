"""Overrule single findings with the catalog's corrections."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from uptake.catalog.entries import CorrectionEntry
from uptake.domain.errors import InputError
from uptake.domain.findings import (
    Change,
    Correction,
    Event,
    Findings,
    FrameworkCopy,
    Implementation,
    ReleaseState,
    Setting,
)
from uptake.domain.vocabulary import Origin, Status, Tier

_OVERRULED = {"status", "tier", "date", "commit", "pull_request", "first_release"}


def apply_corrections(findings: Findings, entries: Iterable[CorrectionEntry]) -> None:
    """A correction for a framework that is not tracked, or not read yet, waits."""
    slugs = {method.slug for method in findings.methods}
    applied = {}
    for entry in entries:
        record = findings.slugs.get(entry.method)
        slug = (record and record.redirects_to) or entry.method
        copy = next(
            (c for c in findings.frameworks if c.framework.is_called(entry.framework)), None
        )
        if slug not in slugs:
            raise InputError(f"{_name(entry)}: there is no method with this slug")
        if copy and copy.as_of:
            _apply(findings, entry, slug, copy)
            name = copy.framework.name
            applied[slug, name] = Correction(slug, name, entry.reason, entry.link)
    findings.corrections = list(applied.values())


def _name(entry: CorrectionEntry) -> str:
    return f"the correction of {entry.method} in {entry.framework}"


def _apply(findings: Findings, entry: CorrectionEntry, slug: str, copy: FrameworkCopy) -> None:
    def is_it(finding: Implementation | ReleaseState) -> bool:
        return (finding.method, finding.framework) == (slug, copy.framework.name)

    found = next(filter(is_it, findings.implementations), None)
    states = list(filter(is_it, findings.release_states))
    findings.implementations = [each for each in findings.implementations if not is_it(each)]
    findings.release_states = [each for each in findings.release_states if not is_it(each)]
    if entry.status is not Status.ABSENT:
        corrected = _corrected(found or _asserted(entry, slug, copy), entry)
        findings.implementations.append(corrected)
        findings.release_states += _states(entry, corrected, states, copy)


def _asserted(entry: CorrectionEntry, slug: str, copy: FrameworkCopy) -> Implementation:
    if not (entry.status and entry.commit and entry.date):
        raise InputError(f"{_name(entry)}: nothing was found, so give status, commit and date")
    name = copy.framework.name
    return Implementation(
        slug, name, entry.status, Tier.CORE, Origin.CORRECTION, name, entry.commit, entry.date
    )


def _corrected(found: Implementation, entry: CorrectionEntry) -> Implementation:
    changes: dict[str, Any] = entry.model_dump(include=_OVERRULED, exclude_none=True)
    if entry.settings is not None:
        changes["settings"] = tuple(
            Setting(key, value, f"{key}{' ' if key.startswith('--') else '='}{value}")
            for key, value in entry.settings.items()
        )
    if entry.commit:
        changes = {"pull_request": None, "by_author": None, **changes}
    if entry.date:
        changes["date_is_upper_bound"] = False
    new = replace(found, origin=Origin.CORRECTION, **changes)
    landing = Event(Change.LANDED, new.repository, new.commit, new.date, new.pull_request)
    return replace(new, events=(landing, *(e for e in new.events[1:] if e.date >= new.date)))


def _states(
    entry: CorrectionEntry, new: Implementation, states: list[ReleaseState], copy: FrameworkCopy
) -> list[ReleaseState]:
    """A corrected first release holds for every later release that has no state of its own."""
    tags = [release.tag for release in copy.releases]
    if entry.first_release is None:
        return [] if entry.status is Status.UNRELEASED else states
    if entry.first_release not in tags:
        raise InputError(f"{_name(entry)}: {entry.first_release!r} is not one of its release tags")
    known = {state.release: state for state in states if state.status is not Status.ABSENT}
    return [
        known.get(tag)
        or ReleaseState(new.method, new.framework, tag, Status.AVAILABLE, new.tier, new.settings)
        for tag in tags[tags.index(entry.first_release) :]
    ]
