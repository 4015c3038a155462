"""A method's status in a framework. "We have not looked" never reads as "no"."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import select

from uptake.domain.vocabulary import Origin, Outcome, Status
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.targets import Release, Target, releases
from uptake.queries.framework.unread_files import lacked_sources, skipped_source
from uptake.queries.instance.starter import is_blind_spot
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.proposal_lists import proposals_of
from uptake.queries.thread.proposals import leading
from uptake.store.tables.findings import CorrectionRow, ReviewItemRow

IN_THE_CODE = (Status.AVAILABLE, Status.UNRELEASED)
Verdict = tuple[Status, str]


class CorrectionMark(Record):
    """The catalog overruled what the matcher found."""

    reason: str
    link: str


@dataclass(slots=True)
class Found:
    """The rows of one method in one framework; `states` is keyed by release."""

    implementation: Any = None
    states: dict[str, Any] = field(default_factory=dict)
    fixes: list[Any] = field(default_factory=list)


def verdict(snapshot: Snapshot, method: MethodSummary, target: Target, found: Found) -> Verdict:
    """The status, and a sentence that says why."""
    if target.release:
        return _at_release(snapshot, method, target, target.release, found)
    link = found.implementation
    if link is None:
        status, note = status_without_code(snapshot, method, target)
        # A release may come from another branch, or from a history that was rewritten.
        last = usable_releases(snapshot, target, found)[-1:] if found.states else None
        return status, f"{note} Off the default branch, {last[0]} has it." if last else note
    if link.status == Status.REMOVED:
        if doubt := _in_doubt(snapshot, target):
            return doubt
        dates = [event["date"] for event in link.events if event["change"] == "removed"]
        note = f"Removed on {max(dates)}." if dates else "Removed from the default branch."
        last = usable_releases(snapshot, target, found)[-1:]
        return Status.REMOVED, note + (f" Last in {last[0]}." if last else "")
    if link.status == Status.UNRELEASED:
        latest = Target(target.framework, *releases(snapshot, target.framework.name)[-1:])
        if latest.release and _in_doubt(snapshot, latest):
            lack = f"Our copy of {latest.release.tag} lacks a file, so it may be released too."
            return Status.UNKNOWN, f"On the default branch. {lack}"
        if last := usable_releases(snapshot, target, found)[-1:]:
            return Status.UNRELEASED, f"On the default branch again. Last released in {last[0]}."
        return Status.UNRELEASED, "On the default branch, in no release yet."
    if link.first_release:
        return Status.AVAILABLE, _since(snapshot, target, found, link.first_release)
    return Status.AVAILABLE, f"On the default branch of {link.repository}."


def status_without_code(snapshot: Snapshot, method: MethodSummary, target: Target) -> Verdict:
    """The one rule for a method that has no implementation in a framework."""
    name, release = target.framework.name, target.release
    status, note = _from_code(snapshot, method, target)
    proposals = proposals_of(snapshot, method.slug, name)
    if correction(snapshot, method.slug, name):
        proposals = [each for each in proposals if each.outcome != Outcome.MERGED]
    if not proposals:
        return status, note
    by_proposals, proposal = leading(proposals)
    said = f"{proposal.label(name)} {proposal.predicate}"
    is_merged = proposal.outcome == Outcome.MERGED
    if release and not (is_merged and (proposal.decided or proposal.opened) <= release.date):
        # A release holds code or does not; a proposal is about the default branch.
        return status, f"{note} {said}{' later' if is_merged else ''}."
    if status == Status.UNKNOWN or by_proposals == Status.ABSENT:
        return status, f"{note} {said}."
    if is_merged:
        return by_proposals, f"{said}, but we found no implementation in our copy."
    return by_proposals, f"We found no implementation. {said}."


def _from_code(snapshot: Snapshot, method: MethodSummary, target: Target) -> Verdict:
    framework, release = target.framework, target.release
    if mark := correction(snapshot, method.slug, framework.name):
        return Status.ABSENT, f"Not implemented, by a correction: {mark.reason}"
    if framework.as_of is None:
        return Status.UNKNOWN, "Its code has not been read yet."
    # A newer copy could not change what a release holds.
    if not release and method.published and framework.as_of < method.published:
        return Status.UNKNOWN, f"Our copy is older than the method ({method.published})."
    if is_blind_spot(snapshot, framework.name, method.slug):
        return Status.UNKNOWN, "The starter findings were made without knowing of this method."
    analysis = snapshot.analysis
    if analysis and not analysis.with_catalog and method.origin != Origin.DISCOVERY:
        return Status.UNKNOWN, "The last analysis left out the catalog, which this method needs."
    doubt = snapshot.remember(_load_doubts).get((framework.name, method.arxiv_id))
    if doubt and not (release and release.date < doubt[1]):
        return Status.UNKNOWN, f"The option {doubt[0]} may be this method, and awaits review."
    if lacking := _in_doubt(snapshot, target):
        return lacking
    if not release and (path := skipped_source(snapshot, framework.name)):
        return Status.ABSENT, f"We found no implementation, but {path} is past our limits."
    return Status.ABSENT, "We looked and found no implementation."


def _in_doubt(snapshot: Snapshot, target: Target) -> Verdict | None:
    """Where git lacks a source file, the method may be in it."""
    tag = target.release.tag if target.release else None
    if path := lacked_sources(snapshot, target.framework.name).get(tag):
        return Status.UNKNOWN, f"Our copy lacks {path}, which may implement it."
    return None


def correction(snapshot: Snapshot, method: str, framework: str) -> CorrectionMark | None:
    return corrections(snapshot).get((method, framework))


def corrections(snapshot: Snapshot) -> dict[tuple[str, str], CorrectionMark]:
    return snapshot.remember(_load_corrections)


def usable_releases(snapshot: Snapshot, target: Target, found: Found) -> list[str]:
    """The tags of the releases that can run the method, oldest first."""
    return [
        each.tag
        for each in releases(snapshot, target.framework.name)
        if each.tag in found.states and found.states[each.tag].status == Status.AVAILABLE
    ]


def _at_release(
    snapshot: Snapshot, method: MethodSummary, target: Target, release: Release, found: Found
) -> Verdict:
    link, state = found.implementation, found.states.get(release.tag)
    if link is None and not found.states:
        return status_without_code(snapshot, method, target)
    tags = [each.tag for each in releases(snapshot, target.framework.name)]
    later = tags[tags.index(release.tag) + 1 :]
    usable = usable_releases(snapshot, target, found)
    if state and state.status == Status.AVAILABLE:
        return Status.AVAILABLE, _since(snapshot, target, found, usable[0])
    if doubt := _in_doubt(snapshot, target):
        return doubt
    if not found.states and link.first_release in tags:
        if link.first_release in later:
            return Status.ABSENT, f"First in {link.first_release}."
        return Status.UNKNOWN, f"First in {link.first_release}, but no release was read for it."

    notes = []
    if state and state.status == Status.ABSENT:
        keys = ", ".join(state.ignored_keys) or "Its option"
        notes.append(f"{keys} is declared, but no code reads it.")
    before = [tag for tag in usable if tag not in later]
    after = usable[len(before) :]
    if before:
        notes.append(f"Last in {before[-1]}.")
    if after:
        notes.append(f"{'Back' if before else 'First'} in {after[0]}.")
    elif link and link.status in IN_THE_CODE:
        notes.append(f"On the default branch of {_home(link)} it can be run.")
    return Status(state.status if state else Status.ABSENT), " ".join(notes) or "In no release."


def _since(snapshot: Snapshot, target: Target, found: Found, first: str) -> str:
    """The word "since" promises every release in between, so a gap is owned up to."""
    tags = [each.tag for each in releases(snapshot, target.framework.name)]
    if not found.states or first not in tags:
        return f"Since {first}."
    end = tags.index(target.release.tag) + 1 if target.release else len(tags)
    gaps = set(tags[tags.index(first) : end]).difference(usable_releases(snapshot, target, found))
    lacking = lacked_sources(snapshot, target.framework.name)
    if unseen := [tag for tag in tags[:end] if tag in lacking and tag not in found.states]:
        return f"In {first}. Our copy of {unseen[0]} lacks a file, so it may be there too."
    if not target.release and tags[-1] in gaps:
        return f"First in {first}, but not in the latest release, {tags[-1]}."
    return f"First in {first}, but not in every release since." if gaps else f"Since {first}."


def _home(link: Any) -> str:
    return str(link.events[-1]["repository"] if link.events else link.repository)


def _load_doubts(snapshot: Snapshot) -> Mapping[tuple[str, str | None], tuple[str, dt.date]]:
    item = columns(ReviewItemRow)
    query = select(item.framework, item.option, item.date, item.candidates)
    return {
        (row.framework, arxiv_id): (row.option, row.date)
        for row in snapshot.connection.execute(query.order_by(item.date.desc(), item.option))
        for arxiv_id in row.candidates
    }


def _load_corrections(snapshot: Snapshot) -> dict[tuple[str, str], CorrectionMark]:
    return {
        (row.method, row.framework): CorrectionMark(reason=row.reason, link=row.link)
        for row in snapshot.connection.execute(rows_of(CorrectionRow))
    }
