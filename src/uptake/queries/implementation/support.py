"""All that is known of one method in one framework."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from uptake.domain.frameworks import commit_url, permalink
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Change, Origin, Status, Tier
from uptake.queries.base import Place, Record, pull_request_url
from uptake.queries.framework.targets import Target, releases
from uptake.queries.framework.unread_files import lacked_sources
from uptake.queries.implementation.fixes import Fix, lowest_release_with
from uptake.queries.implementation.rows import rows_by_framework
from uptake.queries.implementation.setting_changes import SettingChange, setting_changes
from uptake.queries.implementation.status import (
    IN_THE_CODE,
    CorrectionMark,
    Found,
    correction,
    usable_releases,
    verdict,
)
from uptake.queries.implementation.versions import VersionSpan, version_spans
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.proposal_lists import proposals_of, threads_as_of
from uptake.queries.thread.proposals import Proposal

# What a release does not share with the default branch.
_OF_A_TREE = {"tier", "settings", "example", "evidence", "fixes"}


class Commit(Record):
    """A commit that changed whether or where a method can be run."""

    change: Change
    commit: str
    url: str
    date: dt.date
    date_is_upper_bound: bool = False
    pull_request: int | None
    pull_request_url: str | None


class OwnExample(Record):
    """The framework's own example, and the values that it sets beside the switch."""

    release: str
    path: str
    url: str
    companions: list[Setting]


class Support(Record):
    """With a `release`, status, settings and evidence are its own, and `fixes` those it lacks."""

    framework: str
    short_name: str
    title: str
    release: str | None
    status: Status
    note: str = Field(description="Why the status is what it is, in a sentence.")
    as_of: dt.date | None
    first_release: str | None = None
    tier: Tier | None = None
    settings: list[Setting] = Field(default_factory=list)
    ignored_keys: list[str] = Field(default_factory=list)
    example: OwnExample | None = None
    fixes: list[Fix] = Field(default_factory=list)
    lowest_release_with_all_fixes: str | None = None
    lowest_release_with_released_fixes: str | None = None
    proposals: list[Proposal] = Field(default_factory=list, description="The newest first.")
    threads_as_of: dt.date | None = Field(
        default=None, description="Null until all its threads were read: there may be more."
    )
    versions: list[VersionSpan] = Field(default_factory=list)
    setting_changes: list[SettingChange] = Field(default_factory=list)
    origin: Origin | None = None
    correction: CorrectionMark | None = None
    by_author: bool | None = None
    history: list[Commit] = Field(
        default_factory=list, description="The landing, then later changes."
    )
    evidence: list[Place] = Field(default_factory=list)

    @property
    def released_setting(self) -> str | None:
        """The latest release's way to select it, where the default branch has another."""
        latest = self.versions[-1].setting if self.versions and not self.release else None
        return latest if self.settings and latest != self.settings[0].text else None

    @classmethod
    def bare(cls, target: Target, status: Status, note: str, **details: Any) -> "Support":
        framework = target.framework
        return cls(
            framework=framework.name,
            short_name=framework.short_name,
            title=framework.title,
            as_of=framework.as_of,
            release=target.release.tag if target.release else None,
            status=status,
            note=note,
            **details,
        )


def supports(
    snapshot: Snapshot, methods: Sequence[MethodSummary], targets: Sequence[Target]
) -> dict[str, list[Support]]:
    """For each method's slug, one entry per target. Entries are shared: change only a copy."""
    rows = rows_by_framework(snapshot, [method.slug for method in methods])
    return {
        method.slug: [
            _support(snapshot, method, target, rows[method.slug].get(target.framework.name))
            for target in targets
        ]
        for method in methods
    }


def _support(
    snapshot: Snapshot, method: MethodSummary, target: Target, found: Found | None
) -> Support:
    if found is None:
        return Support.bare(target, **_outline(snapshot, method, target, Found()))
    kept: dict[tuple[str, str], Support] = snapshot.store(__name__)
    key = method.slug, target.framework.name
    if key not in kept:
        branch = Target(target.framework)
        details = _outline(snapshot, method, branch, found) | _landing(found)
        details |= _across_releases(snapshot, branch, found) | _on_branch(found)
        kept[key] = Support.bare(branch, **details)
    if not target.release:
        return kept[key]
    status, note = verdict(snapshot, method, target, found)
    shared = {name: value for name, value in vars(kept[key]).items() if name not in _OF_A_TREE}
    shared |= {"release": target.release.tag, "status": status, "note": note}
    shared["versions"] = _versions(snapshot, target, found)
    return Support(**shared | _in_release(target, found))


def _outline(
    snapshot: Snapshot, method: MethodSummary, target: Target, found: Found
) -> dict[str, Any]:
    status, note = verdict(snapshot, method, target, found)
    return {
        "status": status,
        "note": note,
        "correction": correction(snapshot, method.slug, target.framework.name),
        "proposals": proposals_of(snapshot, method.slug, target.framework.name),
        "threads_as_of": threads_as_of(snapshot, target.framework.name),
    }


def _landing(found: Found) -> dict[str, Any]:
    if not (link := found.implementation):
        return {}
    return {
        "first_release": link.first_release,
        "origin": link.origin,
        "by_author": link.by_author,
        "history": _history(link),
    }


def _across_releases(snapshot: Snapshot, target: Target, found: Found) -> dict[str, Any]:
    known = releases(snapshot, target.framework.name)
    usable = usable_releases(snapshot, target, found)
    released = [fix for fix in found.fixes if fix.first_release]
    latest = found.states[usable[-1]] if usable and usable[-1] == known[-1].tag else None
    return {
        "versions": _versions(snapshot, target, found),
        "setting_changes": setting_changes(known, found),
        "lowest_release_with_all_fixes": lowest_release_with(found.fixes, usable),
        "lowest_release_with_released_fixes": lowest_release_with(released, usable),
        "example": _example(target, latest),
    }


def _versions(snapshot: Snapshot, target: Target, found: Found) -> list[VersionSpan]:
    name = target.framework.name
    known, in_doubt = releases(snapshot, name), lacked_sources(snapshot, name)
    return version_spans(known, found, target.release, in_doubt)


def _on_branch(found: Found) -> dict[str, Any]:
    link = found.implementation
    if link is None:
        return {"example": None}
    return {
        "tier": link.tier,
        "settings": link.settings if link.status in IN_THE_CODE else [],
        "evidence": [Place.of(each) for each in link.evidence],
        "fixes": [Fix.of(row) for row in found.fixes],
    }


def _in_release(target: Target, found: Found) -> dict[str, Any]:
    tag = target.release.tag if target.release else ""
    state = found.states.get(tag)
    if state is None:
        return {"example": None}
    usable = state.status == Status.AVAILABLE
    return {
        "tier": state.tier,
        "settings": state.settings if usable else [],
        "ignored_keys": state.ignored_keys,
        "example": _example(target, state) if usable else None,
        "evidence": [Place.of(state.evidence)] if state.evidence else [],
        "fixes": [Fix.of(row) for row in found.fixes if tag in row.missing_from],
    }


def _example(target: Target, state: Any) -> OwnExample | None:
    if not state or not state.example:
        return None
    url = permalink(target.framework.name, state.example["commit"], state.example["path"])
    return OwnExample(**state.example, release=state.release, url=url)


def _history(link: Any) -> list[Commit]:
    landing = {**link._mapping, "change": Change.LANDED}
    later = [event for event in link.events if event["change"] != Change.LANDED]
    return [
        Commit(
            **event,
            url=commit_url(event["repository"], event["commit"]),
            pull_request_url=pull_request_url(event["repository"], event["pull_request"]),
        )
        for event in (landing, *later)
    ]
