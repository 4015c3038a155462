"""A framework's page, on its default branch or at a release, and the list of frameworks."""

import datetime as dt

from pydantic import Field

from uptake.domain.vocabulary import Status
from uptake.queries.advisory.of_framework import FrameworkAdvisories, framework_advisories
from uptake.queries.base import Record
from uptake.queries.framework.contributing import Rules, rules_of
from uptake.queries.framework.targets import (
    FrameworkSummary,
    Release,
    Target,
    find_targets,
    releases,
)
from uptake.queries.framework.track_record import TrackRecord, track_record
from uptake.queries.framework.unread_files import UnreadFile, unread_files
from uptake.queries.implementation.cells import Cell, cell
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.method.check import Named
from uptake.queries.method.summary import every_method
from uptake.queries.paper import mentions
from uptake.queries.paper.mentions import Citation
from uptake.queries.snapshot import Snapshot


class ListedFramework(FrameworkSummary):
    latest_release: Release | None
    method_count: int = Field(description="Methods on its default branch.")


class FrameworkMethod(Named, Cell):
    pass


class ReleaseNotes(Record):
    """The methods that a release has and the one before it lacks, and the reverse."""

    tag: str
    date: dt.date
    gained: list[Named]
    lost: list[Named]


class FrameworkDetail(ListedFramework):
    release: Release | None
    methods: list[FrameworkMethod] = Field(description="All that it ever had, the newest first.")
    releases: list[ReleaseNotes] = Field(description="The highest first.")
    mentions: list[Citation]
    unread_files: list[UnreadFile]
    rules: Rules | None = Field(description="For contributors. Null until they have been read.")
    record: TrackRecord
    advisories: FrameworkAdvisories | None = None


def list_frameworks(snapshot: Snapshot) -> list[ListedFramework]:
    return [_listed(snapshot, target) for target in find_targets(snapshot)]


def framework_detail(snapshot: Snapshot, target: Target) -> FrameworkDetail:
    known, name = every_method(snapshot), target.framework.name
    lines = [
        FrameworkMethod(**vars(Named.of(known[slug])), **vars(cell(snapshot, known[slug], target)))
        for slug in sorted(found_in(snapshot, target).keys() & known.keys())
    ]
    lines.sort(key=lambda line: line.landed or dt.date.min, reverse=True)
    return FrameworkDetail(
        **vars(_listed(snapshot, target)),
        release=target.release,
        methods=lines,
        releases=_release_notes(snapshot, target),
        mentions=mentions.in_framework(snapshot, name),
        unread_files=unread_files(snapshot, name),
        rules=rules_of(snapshot, name),
        record=track_record(snapshot, target),
        advisories=framework_advisories(snapshot, target),
    )


def _listed(snapshot: Snapshot, target: Target) -> ListedFramework:
    links = [found.implementation for found in found_in(snapshot, target).values()]
    return ListedFramework(
        **vars(target.framework),
        latest_release=next(reversed(releases(snapshot, target.framework.name)), None),
        method_count=sum(link.status in IN_THE_CODE for link in links if link),
    )


def _release_notes(snapshot: Snapshot, target: Target) -> list[ReleaseNotes]:
    known, notes = every_method(snapshot), []
    before: set[str] = set()
    for release in releases(snapshot, target.framework.name):
        now = {
            slug
            for slug, found in found_in(snapshot, target).items()
            if (state := found.states.get(release.tag)) and state.status == Status.AVAILABLE
        }
        gained, lost = (
            [Named.of(known[slug]) for slug in sorted(slugs) if slug in known]
            for slugs in (now - before, before - now)
        )
        notes.append(ReleaseNotes(tag=release.tag, date=release.date, gained=gained, lost=lost))
        before = now
    return notes[::-1]
