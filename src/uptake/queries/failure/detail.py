"""A failure's page: what to switch on, what is not merged yet, and who else has seen it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence

from pydantic import Field
from sqlalchemy import select

from uptake.domain.failures import ClaimBasis, report_url
from uptake.domain.threads import ThreadFinding
from uptake.domain.vocabulary import ThreadKind
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.errors import NotFoundError
from uptake.queries.failure.summary import FailureSummary, claimants, described_by, every_failure
from uptake.queries.framework.targets import Target, find_targets
from uptake.queries.implementation.cells import Cell, cell
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.method.check import Named
from uptake.queries.method.summary import MethodSummary, every_method, prominence
from uptake.queries.paper.summary import paper
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.listing import ThreadLink
from uptake.queries.thread.proposals import every_proposal, same_thread, threads_as_of
from uptake.store.records import as_record
from uptake.store.tables.failures import PaperFailureRow
from uptake.store.tables.threads import ThreadFailureRow, ThreadFindingRow

# These say which program runs, which every method of that program shares or replaces.


class ListedFailure(FailureSummary):
    method_count: int = Field(description="Methods that claim to address it and can be run.")
    paper_count: int = Field(description="Papers that name it and reached no framework.")
    report_count: int | None = Field(description="Null until some threads have been read.")


class Switch(Cell):
    same_key: list[Named] = Field(description="What other values of its selecting key turn on.")


class Remedy(Named):
    summary: str | None
    basis: ClaimBasis = Field(description="`abstract`: its paper only names the failure.")
    frameworks: list[Switch]


class UnmergedPaper(Record):
    arxiv_id: str
    title: str
    submitted: dt.date
    methods: list[Named]
    proposed: bool = Field(description="Whether a framework was asked for one of its methods.")


class Tracker(Record):
    """A framework's issue tracker."""

    framework: str
    title: str
    threads_as_of: dt.date | None = Field(description="Null until all its threads were read.")
    report_url: str = Field(description="A new issue, prefilled.")


class FailureDetail(FailureSummary):
    methods: list[Remedy] = Field(description="Those that can be run come first.")
    unmerged_papers: list[UnmergedPaper] = Field(description="In no framework; the newest first.")
    reports: list[ThreadLink] = Field(description="The newest first.")
    trackers: list[Tracker]


def list_failures(snapshot: Snapshot) -> list[ListedFailure]:
    known, reports = every_method(snapshot), snapshot.remember(_load_reports)
    read = reports or any(threads_as_of(snapshot, t.framework.name) for t in find_targets(snapshot))
    return [
        ListedFailure(
            **vars(failure),
            method_count=sum(
                known[claimant].implemented_in > 0 for claimant in _claims(snapshot, slug)
            ),
            paper_count=len(snapshot.remember(_load_papers).get(slug, [])),
            report_count=len(reports.get(slug, [])) if read else None,
        )
        for slug, failure in every_failure(snapshot).items()
    ]


def failure_detail(snapshot: Snapshot, slug: str, targets: Sequence[Target]) -> FailureDetail:
    if not (failure := every_failure(snapshot).get(slug)):
        near = described_by(snapshot, slug.replace("-", " ").replace("_", " "))
        slugs = [failure.slug for failure in near] or every_failure(snapshot)
        raise NotFoundError(f"No failure has the slug {slug}.", slugs)
    names = {target.framework.name for target in targets}
    reports = snapshot.remember(_load_reports).get(slug, [])
    return FailureDetail(
        **vars(failure),
        methods=_remedies(snapshot, slug, targets),
        unmerged_papers=snapshot.remember(_load_papers).get(slug, []),
        reports=[report for report in reports if report.framework in names],
        trackers=[
            Tracker(
                framework=target.framework.name,
                title=target.framework.title,
                threads_as_of=threads_as_of(snapshot, target.framework.name),
                report_url=report_url(target.framework.name, failure.title),
            )
            for target in targets
        ],
    )


def _claims(snapshot: Snapshot, failure: str) -> dict[str, ClaimBasis]:
    """A part stands for its whole, which a framework can have without the part that helps."""
    known, claims = every_method(snapshot), claimants(snapshot, failure)
    wholes = {known[slug].part_of for slug in claims if slug in known}
    return {slug: basis for slug, basis in claims.items() if slug in known and slug not in wholes}


def _remedies(snapshot: Snapshot, failure: str, targets: Sequence[Target]) -> list[Remedy]:
    """A method that only its abstract puts here, and that no framework took, is a paper below."""
    known, claims = every_method(snapshot), _claims(snapshot, failure)
    adopted = _adopted(snapshot)
    chosen = [
        known[slug]
        for slug, basis in claims.items()
        if basis == ClaimBasis.CATALOG or slug in adopted
    ]
    selectors = [_selectors(snapshot, target) for target in targets]
    remedies = [
        Remedy(
            **vars(Named.of(method)),
            summary=method.summary,
            basis=claims[method.slug],
            frameworks=[
                _switch(method, cell(snapshot, method, target), keys)
                for target, keys in zip(targets, selectors, strict=True)
            ],
        )
        for method in sorted(chosen, key=prominence)
    ]
    return sorted(
        remedies,
        key=lambda remedy: (
            not any(switch.status in IN_THE_CODE for switch in remedy.frameworks),
            remedy.basis != ClaimBasis.CATALOG,
        ),
    )


def _selectors(snapshot: Snapshot, target: Target) -> dict[str, list[tuple[str, MethodSummary]]]:
    """By key, the named values that select a method. A number is a size, and excludes nothing."""
    known, by_key = every_method(snapshot), defaultdict(list)
    for slug in sorted(found_in(snapshot, target).keys() & known.keys()):
        for setting in cell(snapshot, known[slug], target).settings[:1]:
            if not setting.names_program and str(setting.value)[:1].isalpha():
                by_key[setting.key].append((str(setting.value), known[slug]))
    return by_key


def _switch(
    method: MethodSummary, found: Cell, selectors: dict[str, list[tuple[str, MethodSummary]]]
) -> Switch:
    """A preference trainer's `loss_type` is another key than an RL trainer's."""
    others = [
        Named.of(other)
        for setting in found.settings[:1]
        for value, other in selectors.get(setting.key, ())
        if other.subject == method.subject and value.casefold() != str(setting.value).casefold()
    ]
    return Switch(**vars(found), same_key=others)


def _adopted(snapshot: Snapshot) -> set[str]:
    return {slug for target in find_targets(snapshot) for slug in found_in(snapshot, target)}


def _load_papers(snapshot: Snapshot) -> dict[str, list[UnmergedPaper]]:
    adopted, proposed = _adopted(snapshot), {link.method for link in every_proposal(snapshot)}
    by_paper = defaultdict(list)
    for method in every_method(snapshot).values():
        by_paper[method.arxiv_id].append(method)
    named = columns(PaperFailureRow)
    query = select(named.failure, paper.arxiv_id, paper.title, paper.submitted)
    query = query.where(named.arxiv_id == paper.arxiv_id)
    found = defaultdict(list)
    newest_first = query.order_by(paper.submitted.desc(), paper.arxiv_id.desc())
    for row in snapshot.connection.execute(newest_first).mappings():
        own = by_paper[row["arxiv_id"]]
        slugs = {method.slug for method in own}
        if adopted.isdisjoint(slugs):
            methods, asked = [Named.of(method) for method in own], not proposed.isdisjoint(slugs)
            found[row["failure"]].append(UnmergedPaper(**row, methods=methods, proposed=asked))
    return dict(found)


def _load_reports(snapshot: Snapshot) -> dict[str, list[ThreadLink]]:
    thread, named = columns(ThreadFindingRow), columns(ThreadFailureRow)
    query = (
        rows_of(ThreadFindingRow)
        .add_columns(named.failure)
        .join(ThreadFailureRow.__table__, same_thread(named, thread))
        .where(thread.kind == ThreadKind.FAILURE_REPORT)
        .order_by(thread.created_at.desc(), thread.number.desc())
    )
    found = defaultdict(list)
    for row in snapshot.connection.execute(query):
        found[row.failure].append(ThreadLink.of(as_record(ThreadFinding, row)))
    return dict(found)
