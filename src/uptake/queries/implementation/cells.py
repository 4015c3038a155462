"""The short form of a method in a framework, for tables that hold many."""

import datetime as dt
from collections import defaultdict

from sqlalchemy import select

from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Status, Tier
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.status import IN_THE_CODE, Found, correction, verdict
from uptake.queries.method.summary import MethodSummary
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ImplementationRow, ReleaseStateRow


class Cell(Record):
    framework: str
    release: str | None
    status: Status
    note: str
    as_of: dt.date | None
    tier: Tier | None
    first_release: str | None
    landed: dt.date | None
    landed_is_upper_bound: bool
    settings: list[Setting]
    corrected: bool


def cell(snapshot: Snapshot, method: MethodSummary, target: Target) -> Cell:
    found = found_in(snapshot, target).get(method.slug) or Found()
    status, note = verdict(snapshot, method, target, found)
    link = found.implementation
    source = found.states.get(target.release.tag) if target.release else link
    return Cell(
        framework=target.framework.name,
        release=target.release.tag if target.release else None,
        status=status,
        note=note,
        as_of=target.framework.as_of,
        tier=source.tier if source else None,
        first_release=link.first_release if link else None,
        landed=link.date if link else None,
        landed_is_upper_bound=bool(link and link.date_is_upper_bound),
        settings=source.settings if source and status in IN_THE_CODE else [],
        corrected=correction(snapshot, method.slug, target.framework.name) is not None,
    )


def status_of(snapshot: Snapshot, method: MethodSummary, target: Target) -> Status:
    found = found_in(snapshot, target).get(method.slug) or Found()
    return verdict(snapshot, method, target, found)[0]


def found_in(snapshot: Snapshot, target: Target) -> dict[str, Found]:
    """By slug, the methods that the framework ever had. Their fixes are left out."""
    return snapshot.remember(_load).get(target.framework.name, {})


def _load(snapshot: Snapshot) -> dict[str, dict[str, Found]]:
    found: dict[str, dict[str, Found]] = defaultdict(lambda: defaultdict(Found))
    for row in snapshot.connection.execute(rows_of(ImplementationRow)):
        found[row.framework][row.method].implementation = row
    brief = [each for each in columns(ReleaseStateRow) if each.name not in ("example", "evidence")]
    for row in snapshot.connection.execute(select(*brief)):
        found[row.framework][row.method].states[row.release] = row
    return {framework: dict(group) for framework, group in found.items()}
