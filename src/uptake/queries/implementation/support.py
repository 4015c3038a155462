"""All that is known of one method in one framework."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pydantic import Field

from uptake.advisories.standing import lowest_release_without
from uptake.domain.findings import Implementation, ReleaseState
from uptake.domain.frameworks import commit_url, permalink
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Change, Origin, Status, Tier
from uptake.queries.advisory.issue_status import IssueStatus, issue_status
from uptake.queries.base import Place, Record, pull_request_url
from uptake.queries.framework.targets import Target, UserCopy
from uptake.queries.implementation.fixes import Fix
from uptake.queries.implementation.offers import Offered, offer_fields
from uptake.queries.implementation.rows import code_findings
from uptake.queries.implementation.status import IN_THE_CODE, CorrectionMark, case_of, correction
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.bug_reports import BugReport, open_reports
from uptake.queries.thread.proposals import Proposal, proposals_of, threads_as_of, threads_so_far
from uptake.renames.setting_changes import SettingChange, setting_changes
from uptake.status.case import Case, CodeFindings
from uptake.status.grid import VersionSpan, marked_at, version_spans
from uptake.status.reasons import ReasonCode, Verdict
from uptake.status.verdict import decide
from uptake.status.wording import in_words

_OF_ALL_RELEASES = (
    *("first_release", "origin", "by_author", "history", "setting_changes"),
    *("lowest_release_with_all_fixes", "lowest_release_with_released_fixes"),
)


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


class Support(Offered):
    """With a `release`, status, settings and evidence are its own, and `fixes` those it lacks."""

    framework: str
    short_name: str
    title: str
    release: str | None
    copy_label: str | None = Field(
        default=None, description="The version asked for, where `release` only stands in for it."
    )
    status: Status
    note: str = Field(description="Why the status is what it is, in a sentence.")
    reason: ReasonCode | None = None
    as_of: dt.date | None
    first_release: str | None = None
    tier: Tier | None = None
    settings: list[Setting] = Field(default_factory=list)
    ignored_keys: list[str] = Field(default_factory=list)
    example: OwnExample | None = None
    issue_status: IssueStatus | None = Field(
        default=None, description="Null where the method is not in the code."
    )
    fixes: list[Fix] = Field(default_factory=list)
    lowest_release_with_all_fixes: str | None = None
    lowest_release_with_released_fixes: str | None = None
    proposals: list[Proposal] = Field(default_factory=list, description="The newest first.")
    open_issues: list[BugReport] = Field(
        default_factory=list, description="Open reports that its code is wrong, the newest first."
    )
    threads_as_of: dt.date | None = Field(
        default=None, description="Null until all its threads were read: there may be more."
    )
    threads_so_far: str | None = Field(
        default=None, description="What has been read, while the first reading is under way."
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

    @property
    def is_only_detected(self) -> bool:
        """No profile wrote its block, so the keys and values around it may be needed too."""
        return bool(self.enable) and self.basis == "detected"

    @property
    def has_profiled_block(self) -> bool:
        return bool(self.enable) and self.basis != "detected"

    @property
    def notable_changes(self) -> list[SettingChange]:
        """A key that merely joins or leaves a profile's block changes nobody's config."""
        noise = () if self.is_only_detected else ("added", "dropped")
        return [change for change in self.setting_changes if change.kind not in noise]

    @property
    def landing_words(self) -> str:
        """A profile may find the method in releases that are older than its own option."""
        is_dated_by_option = self.history and not self.history[0].date_is_upper_bound
        return "Its option landed" if is_dated_by_option and self.basis != "detected" else "Landed"

    @classmethod
    def bare(cls, target: Target, status: Status, note: str, **details: Any) -> "Support":
        framework = target.framework
        return cls(
            framework=framework.name,
            short_name=framework.short_name,
            title=framework.title,
            as_of=framework.as_of,
            release=target.tag,
            status=status,
            note=note,
            **details,
        )


def supports(
    snapshot: Snapshot, methods: Sequence[MethodSummary], targets: Sequence[Target]
) -> dict[str, list[Support]]:
    """For each method's slug, one entry per target. Entries are shared: change only a copy."""
    names = {target.framework.name for target in targets}
    found = code_findings(snapshot, [method.slug for method in methods], names)
    return {
        method.slug: [
            _support(snapshot, method, target, found.get((method.slug, target.framework.name)))
            for target in targets
        ]
        for method in methods
    }


def _support(
    snapshot: Snapshot, method: MethodSummary, target: Target, found: CodeFindings | None
) -> Support:
    if target.copy:
        return _in_copy(snapshot, method, target, target.copy, found)
    kept: dict[tuple[str | Verdict, str], Support] = snapshot.store(__name__)
    name = target.framework.name
    if not target.release and (method.slug, name) in kept:
        return kept[method.slug, name]
    case = case_of(snapshot, method, target, found)
    verdict, reports = decide(case, target.tag), open_reports(snapshot, method.slug, name)
    # Thousands of methods have left no trace in a framework, and share what is said of them.
    has_trace = found or case.proposals or case.correction or reports
    is_shared = not (has_trace or target.release) and method.origin is Origin.DISCOVERY
    if is_shared and (shared := kept.get((verdict, name))):
        return shared
    details: dict[str, object] = {
        "reason": verdict.reasons[0].code,
        "evidence": [Place.of(evidence) for evidence in verdict.evidence],
        "correction": correction(snapshot, method.slug, name),
        "proposals": proposals_of(snapshot, method.slug, name),
        "open_issues": reports,
        "threads_as_of": threads_as_of(snapshot, name),
        "threads_so_far": threads_so_far(snapshot, (name, *target.framework.recipe_repositories)),
    }
    if found and target.tag:
        branch = _support(snapshot, method, Target(target.framework), found)
        details |= {field: getattr(branch, field) for field in _OF_ALL_RELEASES}
        details["versions"] = marked_at(branch.versions, list(case.coverage.releases), target.tag)
        details |= _in_release(case, target.tag)
    elif found:
        details |= _on_branch(case)
    details |= offer_fields(snapshot, method, target, verdict.status, case.found.at(target.tag))
    support = Support.bare(target, verdict.status, in_words(verdict), **details)
    support = _with_issue_status(snapshot, support, method, target, case.usable_releases)
    if is_shared or (found and not target.release):
        kept[verdict if is_shared else method.slug, name] = support
    return support


def _in_copy(
    snapshot: Snapshot,
    method: MethodSummary,
    target: Target,
    copy: UserCopy,
    found: CodeFindings | None,
) -> Support:
    from uptake.queries.implementation.copies import in_copy

    near, decided = in_copy(snapshot, method, target, copy)
    support = Support.bare(near or target, Status.UNKNOWN, "")
    if near:
        known = _support(snapshot, method, near, found)
        agrees = (known.status in IN_THE_CODE) == (decided["status"] in IN_THE_CODE)
        shared = {
            field: getattr(known, field)
            for field in (*_OF_ALL_RELEASES, "threads_as_of", "threads_so_far")
        }
        support = known if agrees else support.model_copy(update=shared)
    fixes = [fix for fix in support.fixes if fix.commit not in copy.commits]
    support = support.model_copy(update=decided | {"copy_label": copy.label, "fixes": fixes})
    branch = Target(target.framework)
    usable = case_of(snapshot, method, branch, found).usable_releases if found else []
    return _with_issue_status(snapshot, support, method, target, usable)


def _with_issue_status(
    snapshot: Snapshot, support: Support, method: MethodSummary, target: Target, usable: list[str]
) -> Support:
    if support.status not in IN_THE_CODE:
        return support
    programs = [setting.value for setting in support.settings if setting.names_program]
    programs += [support.enable.entry] if support.enable and support.enable.entry else []
    reports = len(support.open_issues) if support.threads_as_of or support.open_issues else None
    status = issue_status(snapshot, method, target, usable, programs, reports)
    return support.model_copy(update={"issue_status": status})


def _having(found: CodeFindings) -> set[str]:
    return {tag for tag, state in found.states.items() if state.status is not Status.REMOVED}


def _on_branch(case: Case) -> dict[str, object]:
    found, usable, tags = case.found, case.usable_releases, list(case.coverage.releases)
    released = [fix for fix in found.fixes if fix.is_released]
    states = [found.states[tag] for tag in tags if tag in found.states]
    across_releases: dict[str, object] = {
        "versions": version_spans(case),
        "setting_changes": setting_changes(states),
        "lowest_release_with_all_fixes": lowest_release_without(found.fixes, usable),
        "lowest_release_with_released_fixes": lowest_release_without(released, usable),
    }
    if not (implementation := found.implementation):
        return across_releases
    return across_releases | {
        "first_release": implementation.first_release,
        "origin": implementation.origin,
        "by_author": implementation.by_author,
        "history": _history(implementation),
        "tier": implementation.tier,
        "settings": implementation.settings if implementation.status in IN_THE_CODE else [],
        "example": _example(states[-1]) if usable and usable[-1] == tags[-1] else None,
        "fixes": [Fix.of(fix, _having(found)) for fix in found.fixes],
    }


def _in_release(case: Case, tag: str) -> dict[str, object]:
    if not (state := case.found.states.get(tag)):
        return {}
    usable = state.status is Status.AVAILABLE
    fixes = (Fix.of(fix, _having(case.found)) for fix in case.found.fixes if tag in fix.affected)
    return {
        "tier": state.tier,
        "settings": state.settings if usable else [],
        "ignored_keys": state.ignored_keys,
        "example": _example(state) if usable else None,
        "fixes": [fix for fix in fixes if tag in fix.missing_from],
    }


def _example(state: ReleaseState) -> OwnExample | None:
    if not (example := state.example):
        return None
    url = permalink(state.framework, example.commit, example.path)
    companions = list(example.companions)
    return OwnExample(release=state.release, path=example.path, url=url, companions=companions)


def _history(implementation: Implementation) -> list[Commit]:
    return [
        Commit(
            **asdict(event),
            date_is_upper_bound=event.change is Change.LANDED
            and implementation.date_is_upper_bound,
            url=commit_url(event.repository, event.commit),
            pull_request_url=pull_request_url(event.repository, event.pull_request),
        )
        for event in implementation.history
    ]
