"""Gather what `uptake.status` needs to decide a method's status in a framework."""

from uptake.domain.findings import ReviewItem, missing_sources
from uptake.domain.vocabulary import IN_THE_CODE as IN_THE_CODE
from uptake.domain.vocabulary import Origin
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.targets import Target, frameworks, releases
from uptake.queries.framework.unread_files import skipped_files
from uptake.queries.implementation.offers import profiled_trees, stored_offer
from uptake.queries.instance.starter import is_blind_spot
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.proposals import proposals_of
from uptake.status.case import Case, CodeCoverage, CodeFindings
from uptake.status.reasons import ReasonCode
from uptake.store.records import load_records
from uptake.store.tables.findings import CorrectionRow, ReviewItemRow


class CorrectionMark(Record):
    """The catalog overruled what the matcher found."""

    reason: str
    link: str


def case_of(
    snapshot: Snapshot, method: MethodSummary, target: Target, found: CodeFindings | None
) -> Case:
    name = target.framework.name
    coverage = snapshot.remember(_load_coverage)[name]
    offer = stored_offer(snapshot, method.slug, name, target.tag) if method.often_unnamed else None
    lacks = tuple(offer.enable.lacks.values()) if offer and not offer.enable.is_whole else ()
    if found and found.implementation:
        # The rest bears only on a method with no code, and costs queries.
        return Case(found, coverage, often_unnamed=method.often_unnamed, lacks=lacks)
    mark = correction(snapshot, method.slug, name)
    return Case(
        found or CodeFindings(),
        coverage,
        published=method.published,
        correction=mark.reason if mark else None,
        not_sought=_not_sought(snapshot, method, name),
        under_review=snapshot.remember(_load_under_review).get((name, method.arxiv_id)),
        proposals=proposals_of(snapshot, method.slug, name),
        often_unnamed=method.often_unnamed,
        lacks=lacks,
    )


def correction(snapshot: Snapshot, method: str, framework: str) -> CorrectionMark | None:
    return corrections(snapshot).get((method, framework))


def corrections(snapshot: Snapshot) -> dict[tuple[str, str], CorrectionMark]:
    return snapshot.remember(_load_corrections)


def _not_sought(snapshot: Snapshot, method: MethodSummary, framework: str) -> ReasonCode | None:
    if is_blind_spot(snapshot, framework, method.slug):
        return ReasonCode.UNKNOWN_TO_STARTER
    without_catalog = snapshot.analysis and not snapshot.analysis.with_catalog
    needs_catalog = method.origin is not Origin.DISCOVERY
    return ReasonCode.CATALOG_LEFT_OUT if without_catalog and needs_catalog else None


def _load_coverage(snapshot: Snapshot) -> dict[str, CodeCoverage]:
    coverage = {}
    for name, framework in frameworks(snapshot).items():
        files = skipped_files(snapshot, name)
        dates = {release.tag: release.date for release in releases(snapshot, name)}
        past_limits = (file.path for file in files if file.is_source and not file.is_missing)
        skipped = next(past_limits, None)
        coverage[name] = CodeCoverage(
            name,
            framework.as_of,
            dates,
            missing_sources(files),
            skipped,
            profiled_trees(snapshot).get(name, {}),
            framework.has_python,
        )
    return coverage


def _load_under_review(snapshot: Snapshot) -> dict[tuple[str, str | None], ReviewItem]:
    """By framework and paper, the earliest option that may be its method."""
    column = columns(ReviewItemRow)
    query = rows_of(ReviewItemRow).order_by(column.date.desc(), column.option)
    items = load_records(snapshot.connection, ReviewItem, query)
    return {(item.framework, arxiv_id): item for item in items for arxiv_id in item.candidates}


def _load_corrections(snapshot: Snapshot) -> dict[tuple[str, str], CorrectionMark]:
    return {
        (row.method, row.framework): CorrectionMark(reason=row.reason, link=row.link)
        for row in snapshot.connection.execute(rows_of(CorrectionRow))
    }
