"""Implementations as flat rows, one per method and framework."""

import datetime as dt
from collections.abc import Iterator

from pydantic import Field

from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Origin, Status, Tier
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.targets import Target, find_targets
from uptake.queries.implementation.cells import cell
from uptake.queries.lookup.names import slugs_named
from uptake.queries.method.summary import every_method
from uptake.queries.paging import Page, PageRequest, sort_and_cut
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ImplementationRow, MethodRow


class ImplementationFilter(PageRequest):
    framework: str | None = Field(
        None, description="Only this framework's. With a release, what that has or has lost."
    )
    version: str | None = Field(None, description="A release of `framework`.")
    method: str | None = Field(None, description="A slug or a name.")
    status: Status | None = Field(None, description="`available`, `unreleased` or `removed`.")
    tier: Tier | None = Field(None, description="How central it is.")
    since: dt.date | None = Field(None, description="Landed on or after this day.")


class ListedImplementation(Record):
    """`commit`, `date` and `pull_request` are those of the landing."""

    method: str
    name: str
    arxiv_id: str | None
    framework: str
    status: Status
    tier: Tier
    repository: str
    commit: str
    date: dt.date
    date_is_upper_bound: bool
    pull_request: int | None
    first_release: str | None
    by_author: bool | None
    settings: list[Setting]
    origin: Origin
    is_named: bool = Field(
        default=True, description="False where it is built in, or made of general options."
    )
    is_combination: bool = Field(
        default=False, description="A recipe made only of other methods. Exports leave these out."
    )
    is_whole: bool = Field(default=True, description="False for a recipe with parts missing.")


def every_implementation(snapshot: Snapshot) -> list[ListedImplementation]:
    return snapshot.remember(_load)


def list_implementations(
    snapshot: Snapshot, wanted: ImplementationFilter
) -> Page[ListedImplementation]:
    targets = find_targets(snapshot, wanted.framework, wanted.version)
    slugs = slugs_named(snapshot, wanted.method) if wanted.method else None
    chosen = [
        listed
        for target in targets
        for listed in _implementations_in(snapshot, target)
        if (slugs is None or listed.method in slugs)
        and wanted.status in (None, listed.status)
        and wanted.tier in (None, listed.tier)
        and listed.date >= (wanted.since or dt.date.min)
    ]
    items, next_cursor = sort_and_cut(chosen, _order, wanted.cursor, wanted.limit)
    return Page[ListedImplementation](items=items, next_cursor=next_cursor)


def _implementations_in(snapshot: Snapshot, target: Target) -> Iterator[ListedImplementation]:
    """At a release, the status, tier and settings are that release's."""
    for listed in every_implementation(snapshot):
        if listed.framework != target.framework.name:
            continue
        if not target.release:
            yield listed
            continue
        then = cell(snapshot, every_method(snapshot)[listed.method], target)
        if then.status in (Status.AVAILABLE, Status.REMOVED):
            tier = then.tier or listed.tier
            yield listed.model_copy(
                update={"status": then.status, "tier": tier, "settings": then.settings}
            )


def _order(each: ListedImplementation) -> str:
    return f"{each.method} {each.framework}"


def _load(snapshot: Snapshot) -> list[ListedImplementation]:
    method = columns(MethodRow)
    query = (
        rows_of(ImplementationRow)
        .add_columns(method.name, method.arxiv_id)
        .join(MethodRow.__table__, method.slug == columns(ImplementationRow).method)
    )
    rows = snapshot.connection.execute(query).mappings()
    return sorted((ListedImplementation(**row) for row in rows), key=_order)
