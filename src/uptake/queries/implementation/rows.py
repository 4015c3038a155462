"""A method's rows in every framework, read once per analysis."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import bindparam, select, union

from uptake.queries.base import columns, rows_of
from uptake.queries.implementation.status import Found
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ImplementationRow, ReleaseStateRow
from uptake.store.tables.fixes import FixRow

_LINKS, _STATES, _FIXES = (
    rows_of(model).where(columns(model).method.in_(bindparam("slugs")))
    for model in (ImplementationRow, ReleaseStateRow, FixRow)
)


def slugs_with_code(snapshot: Snapshot) -> set[str]:
    """The methods that some framework has, had or declared. Most are in none."""
    return snapshot.remember(_load_slugs)


def rows_by_framework(snapshot: Snapshot, slugs: Collection[str]) -> dict[str, Mapping[str, Found]]:
    """Read as they are asked for, so that `uptake check` pays only for its own."""
    kept: dict[str, dict[str, Found]] = snapshot.store(__name__)
    if unread := [s for s in slugs_with_code(snapshot).intersection(slugs) if s not in kept]:
        kept |= _load(snapshot, unread)
    return {slug: kept.get(slug, {}) for slug in slugs}


def _load(snapshot: Snapshot, slugs: list[str]) -> dict[str, dict[str, Found]]:
    found: dict[str, dict[str, Found]] = {slug: defaultdict(Found) for slug in slugs}
    execute, values = snapshot.connection.execute, {"slugs": slugs}
    for row in execute(_LINKS, values).all():
        found[row.method][row.framework].implementation = row
    for row in execute(_STATES, values).all():
        found[row.method][row.framework].states[row.release] = row
    for row in sorted(execute(_FIXES, values).all(), key=lambda fix: (fix.date, fix.commit)):
        found[row.method][row.framework].fixes.append(row)
    return {slug: dict(each) for slug, each in found.items()}


def _load_slugs(snapshot: Snapshot) -> set[str]:
    selects = (select(columns(model).method) for model in (ImplementationRow, ReleaseStateRow))
    return set(snapshot.connection.scalars(union(*selects)))
