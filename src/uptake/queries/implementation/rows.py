"""What was found of each method in each framework's code, read once per analysis."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import bindparam, select, union

from uptake.domain.advisories import AdvisoryKind
from uptake.domain.findings import Implementation, ReleaseState
from uptake.queries.advisory.rows import issues_of
from uptake.queries.base import columns, rows_of
from uptake.queries.framework.targets import Target
from uptake.queries.snapshot import Snapshot
from uptake.status.case import CodeFindings
from uptake.store.records import load_records
from uptake.store.tables.findings import ImplementationRow, ReleaseStateRow

_IMPLEMENTATIONS, _STATES = (
    rows_of(model).where(
        columns(model).method.in_(bindparam("slugs")),
        columns(model).framework.in_(bindparam("frameworks")),
    )
    for model in (ImplementationRow, ReleaseStateRow)
)


def slugs_with_code(snapshot: Snapshot) -> set[str]:
    """The methods that some framework has, had or declared. Most are in none."""
    return set().union(*snapshot.remember(_load_slugs).values())


def found_in(snapshot: Snapshot, target: Target) -> dict[str, CodeFindings]:
    """By slug, the methods that the framework ever had."""
    name = target.framework.name
    kept: dict[str, dict[str, CodeFindings]] = snapshot.store(f"{__name__}.frameworks")
    if name not in kept:
        slugs = sorted(snapshot.remember(_load_slugs).get(name, ()))
        found = code_findings(snapshot, slugs, [name])
        kept[name] = {slug: found[slug, name] for slug in slugs}
    return kept[name]


def code_findings(
    snapshot: Snapshot, slugs: Collection[str], frameworks: Collection[str]
) -> dict[tuple[str, str], CodeFindings]:
    """By method and framework. Read when asked for, so that `check` pays only for its own."""
    kept: dict[tuple[str, str], CodeFindings] = snapshot.store(__name__)
    having = snapshot.remember(_load_slugs)
    pairs = [(s, name) for name in frameworks for s in slugs if s in having.get(name, ())]
    if unread := [pair for pair in pairs if pair not in kept]:
        found = _load(snapshot, {slug for slug, _ in unread}, {name for _, name in unread})
        kept |= {pair: found[pair] for pair in unread}
    return {pair: kept[pair] for pair in pairs}


def _load(
    snapshot: Snapshot, slugs: set[str], frameworks: set[str]
) -> dict[tuple[str, str], CodeFindings]:
    found: dict[tuple[str, str], CodeFindings] = defaultdict(CodeFindings)
    connection, values = snapshot.connection, {"slugs": [*slugs], "frameworks": [*frameworks]}
    for implementation in load_records(connection, Implementation, _IMPLEMENTATIONS, values):
        found[implementation.method, implementation.framework].implementation = implementation
    for state in load_records(connection, ReleaseState, _STATES, values):
        found[state.method, state.framework].states[state.release] = state
    for framework in frameworks:
        for issue in issues_of(snapshot, framework):
            for slug in slugs.intersection(issue.methods) if issue.kind is AdvisoryKind.FIX else ():
                found[slug, framework].fixes.append(issue)
    return found


def _load_slugs(snapshot: Snapshot) -> dict[str, set[str]]:
    """By framework."""
    tables = map(columns, (ImplementationRow, ReleaseStateRow))
    slugs = defaultdict(set)
    query = union(*(select(table.framework, table.method) for table in tables))
    for framework, slug in snapshot.connection.execute(query):
        slugs[framework].add(slug)
    return dict(slugs)
