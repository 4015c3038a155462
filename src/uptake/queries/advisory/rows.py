"""The stored advisories, read once per analysis and only for the frameworks that are asked of."""

from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.queries.base import columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.store.records import load_records, load_table
from uptake.store.tables.advisories import AdvisoryCoverageRow, AdvisoryRow


def issues_of(snapshot: Snapshot, framework: str) -> list[Advisory]:
    """Oldest first, without the deliberate changes."""
    return [found for found in _stored(snapshot, framework, are_changes=False) if found.is_issue]


def advisories_of(snapshot: Snapshot, framework: str) -> list[Advisory]:
    """Newest first."""
    found = _stored(snapshot, framework, False) + _stored(snapshot, framework, True)
    return sorted(found, key=_age, reverse=True)


def coverage_of(snapshot: Snapshot, framework: str) -> AdvisoryCoverage | None:
    return snapshot.remember(_load_coverage).get(framework)


def _stored(snapshot: Snapshot, framework: str, are_changes: bool) -> list[Advisory]:
    kept: dict[tuple[str, bool], list[Advisory]] = snapshot.store(__name__)
    if (framework, are_changes) not in kept:
        is_change = columns(AdvisoryRow).kind == AdvisoryKind.CHANGE
        query = rows_of(AdvisoryRow).filter_by(framework=framework)
        query = query.where(is_change if are_changes else ~is_change)
        found = load_records(snapshot.connection, Advisory, query)
        kept[framework, are_changes] = sorted(found, key=_age)
    return kept[framework, are_changes]


def _age(advisory: Advisory) -> str:
    return f"{advisory.date} {advisory.commit}"


def _load_coverage(snapshot: Snapshot) -> dict[str, AdvisoryCoverage]:
    found = load_table(snapshot.connection, AdvisoryCoverage, AdvisoryCoverageRow)
    return {coverage.framework: coverage for coverage in found}
