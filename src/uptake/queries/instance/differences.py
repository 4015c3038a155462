"""What one analysis changed, for the operator who ran it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from uptake.catalog.loading import load_catalog
from uptake.domain.vocabulary import Status
from uptake.queries.base import rows_of
from uptake.queries.implementation.listing import every_implementation
from uptake.queries.instance.starter import starter_use
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ReviewItemRow


@dataclass(frozen=True)
class Standings:
    """Both are keyed by framework, and then by method or by option."""

    statuses: dict[tuple[str, str], Status]
    under_review: set[tuple[str, str]]


def standings(snapshot: Snapshot) -> Standings:
    items = snapshot.connection.execute(rows_of(ReviewItemRow))
    return Standings(
        {(found.framework, found.method): found.status for found in every_implementation(snapshot)},
        {(item.framework, item.option) for item in items},
    )


def differences(before: Standings, after: Standings) -> Iterator[str]:
    for framework, option in sorted(before.under_review - after.under_review):
        yield f"{framework}: {option} has left the review queue."
    for key in sorted(before.statuses.keys() | after.statuses.keys()):
        old, new = (standing.statuses.get(key, "not found") for standing in (before, after))
        if old != new:
            yield f"{key[0]}: {key[1]} is now {new}; it was {old}."


def without_effect(snapshot: Snapshot, operator_catalog: Path | None) -> Iterator[str]:
    """Why each entry whose option is still under review did not settle it."""
    starter, entries = starter_use(snapshot), load_catalog(operator_catalog).settled
    for framework, option in sorted(standings(snapshot).under_review):
        if any(entry.is_about(framework, option) for entry in entries):
            cause = (
                f"its code has not been read. Run `uptake sync code --framework {framework}`"
                if starter and framework in starter.code
                else "its paper is not stored (run `uptake sync papers`) or has several methods "
                "(give `method`), or its `path` has changed"
            )
            yield f"{framework}: {option} is not settled yet, as {cause}."
