"""Implementations as flat rows, one per method and framework."""

import datetime as dt

from pydantic import Field

from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Origin, Status, Tier
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.targets import find_targets
from uptake.queries.paging import Page, PageRequest, sort_and_cut
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import ImplementationRow, MethodRow


class ImplementationFilter(PageRequest):
    framework: str | None = Field(None, description="Only this framework's.")
    method: str | None = Field(None, description="A slug.")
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
    names = {each.framework.name for each in find_targets(snapshot, wanted.framework)}
    chosen = [
        each
        for each in every_implementation(snapshot)
        if each.framework in names
        and wanted.method in (None, each.method)
        and wanted.status in (None, each.status)
        and wanted.tier in (None, each.tier)
        and each.date >= (wanted.since or dt.date.min)
    ]
    items, next_cursor = sort_and_cut(chosen, _order, wanted.cursor, wanted.limit)
    return Page[ListedImplementation](items=items, next_cursor=next_cursor)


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
