"""Advisories as records: for pages, the API and the export."""

import datetime as dt

from pydantic import Field

from uptake.advisories.bearing import affects
from uptake.advisories.wording import affected_words, condition_words, remedy_words, sentence
from uptake.domain.advisories import Advisory, AdvisoryKind, CodeArea, Effect
from uptake.domain.frameworks import commit_url
from uptake.domain.objective import AnswerBasis
from uptake.queries.advisory.rows import advisories_of
from uptake.queries.base import Record, pull_request_url
from uptake.queries.framework.targets import Target, find_targets, frameworks
from uptake.queries.instance.starter import starter_use
from uptake.queries.lookup.names import slugs_named
from uptake.queries.paging import Page, PageRequest, sort_and_cut
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.bug_reports import BugReport, reports_fixed_by


class ListedAdvisory(Record):
    """A commit that changed what an unchanged config learns, or cured a crash in such code."""

    framework: str
    commit: str
    effect: Effect
    kind: AdvisoryKind
    summary: str = Field(description="For one that was only detected, the commit's title.")
    first_release: str | None = Field(description="The first that has the commit.")
    methods: list[str] = Field(description="Empty for code that methods share.")
    basis: AnswerBasis
    area: CodeArea
    condition: str | None = Field(description="Which runs it bears on.")
    affected: list[str] = Field(description="The releases with the fault or the old behaviour.")
    start_is_known: bool = Field(description="If false, older `affected` ones may be free of it.")
    releases: str = Field(description="`affected` and `first_release`, in words.")
    fixed_by: str | None = Field(description="The commit that cured a regression.")
    date: dt.date
    repository: str
    url: str
    pull_request: int | None
    pull_request_url: str | None
    reports: list[BugReport] = Field(description="The bug reports that its pull request fixed.")


class AdvisoryFilter(PageRequest):
    framework: str | None = Field(
        None, description="With a release, as in `verl@0.6.1`, only its known issues."
    )
    version: str | None = Field(None, description="A release of `framework`.")
    method: str | None = Field(
        None, description="A slug or name: only those in that method's own code."
    )
    effect: Effect | None = Field(None, description="Only those with this effect.")
    basis: AnswerBasis | None = Field(None, description="Only those that rest on this.")


def listed(snapshot: Snapshot, advisory: Advisory) -> ListedAdvisory:
    kept: dict[tuple[str, str], ListedAdvisory] = snapshot.store(__name__)
    if (key := (advisory.framework, advisory.commit)) not in kept:
        span = "" if advisory.kind is AdvisoryKind.CHANGE else f"{affected_words(advisory)}. "
        number = advisory.pull_request
        fields = {name: getattr(advisory, name) for name in Advisory.__slots__}
        fields["summary"] = sentence(advisory)
        kept[key] = ListedAdvisory(
            **fields,
            condition=condition_words(advisory),
            releases=f"{span}{remedy_words(advisory)}.",
            url=commit_url(advisory.repository, advisory.commit),
            pull_request_url=pull_request_url(advisory.repository, number),
            reports=reports_fixed_by(snapshot, advisory.repository, number) if number else [],
        )
    return kept[key]


def is_affected(advisory: Advisory, target: Target) -> bool:
    return affects(advisory, target.tag, target.copy.commits if target.copy else ())


def list_advisories(snapshot: Snapshot, wanted: AdvisoryFilter) -> Page[ListedAdvisory]:
    """The newest first."""
    slugs = slugs_named(snapshot, wanted.method) if wanted.method else set()
    chosen = (
        advisory
        for target in find_targets(snapshot, wanted.framework, wanted.version)
        for advisory in advisories_of(snapshot, target.framework.name)
        if not target.release or (advisory.is_issue and is_affected(advisory, target))
        if wanted.effect in (None, advisory.effect) and wanted.basis in (None, advisory.basis)
        if not wanted.method or slugs.intersection(advisory.methods)
    )
    page, next_cursor = sort_and_cut(chosen, _newest_first, wanted.cursor, wanted.limit)
    items = [listed(snapshot, advisory) for advisory in page]
    return Page[ListedAdvisory](items=items, next_cursor=next_cursor)


def every_advisory(snapshot: Snapshot, with_starter: bool) -> list[ListedAdvisory]:
    lent = use.code if not with_starter and (use := starter_use(snapshot)) else []
    names = sorted(name for name in frameworks(snapshot) if name not in lent)
    return [listed(snapshot, found) for name in names for found in advisories_of(snapshot, name)]


def _newest_first(advisory: Advisory) -> str:
    return f"{(dt.date.max - advisory.date).days:07} {advisory.framework} {advisory.commit}"
