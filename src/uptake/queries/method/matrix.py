"""The method-by-framework table."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from uptake.domain.vocabulary import Status, Subject
from uptake.queries.failure.summary import claimants, every_failure
from uptake.queries.framework.targets import find_targets
from uptake.queries.implementation.cells import Cell, cell, verdict_of
from uptake.queries.implementation.rows import found_in
from uptake.queries.implementation.status import corrections
from uptake.queries.method.summary import MethodSummary, every_method
from uptake.queries.paging import Page, PageRequest, sort_and_cut
from uptake.queries.snapshot import Snapshot

Sort = Literal["adoption", "name", "published", "landed"]


class MethodFilter(PageRequest):
    framework: str | None = Field(None, description="`F` or `F@VERSION`: give only its status.")
    version: str | None = Field(None, description="A release of `framework`.")
    status: Status | None = Field(None, description="In `framework`, or else in any.")
    failure: str | None = Field(None, description="The slug of a failure that it addresses.")
    component: str | None = Field(None, description="The part of training that it changes.")
    subject: Subject | None = Field(None, description="What it is for.")
    scope: Literal["implemented", "all"] = Field(
        "implemented", description="`all` adds the methods that no framework ever had."
    )
    sort: Sort = Field("adoption", description="Dates and adoption run from the highest down.")


class MethodLine(MethodSummary):
    frameworks: list[Cell]


class MethodPage(Page[MethodLine]):
    total: int


@dataclass(frozen=True)
class Facets:
    """Counts for the home page, and the values that its filters offer."""

    methods: int
    implemented: int
    failures: list[tuple[str, str]]
    components: list[str]
    any_corrected: bool


def list_methods(snapshot: Snapshot, wanted: MethodFilter) -> MethodPage:
    targets = find_targets(snapshot, wanted.framework, wanted.version)
    known, landings = every_method(snapshot), snapshot.remember(_load_landings)
    # Whoever asks what is proposed means the methods that no framework has, too.
    is_wide = wanted.scope == "all" or wanted.status in (Status.PROPOSED, Status.DECLINED)
    slugs = known.keys() if is_wide else known.keys() & landings.keys()
    chosen = [
        method
        for method in map(known.__getitem__, slugs)
        if (not wanted.subject or method.subject == wanted.subject)
        and (not wanted.failure or method.slug in claimants(snapshot, wanted.failure))
        and (not wanted.component or method.component == wanted.component)
        and (
            not wanted.status
            or any(
                verdict_of(snapshot, method, target).status == wanted.status for target in targets
            )
        )
    ]

    def last_landing(method: MethodSummary) -> dt.date | None:
        dates = landings.get(method.slug, {})
        names = [target.framework.name for target in targets]
        return max((dates[name] for name in names if name in dates), default=None)

    orders: dict[Sort, Callable[[MethodSummary], str]] = {
        "adoption": lambda method: (
            f"{999_999 - method.implemented_in} {_newest_first(method.published)}"
        ),
        "name": lambda method: method.name.casefold(),
        "published": lambda method: _newest_first(method.published),
        "landed": lambda method: _newest_first(last_landing(method)),
    }
    page, next_cursor = sort_and_cut(
        chosen,
        lambda method: f"{orders[wanted.sort](method)}  {method.slug}",
        wanted.cursor,
        wanted.limit,
    )
    items = [
        MethodLine(
            **vars(method), frameworks=[cell(snapshot, method, target) for target in targets]
        )
        for method in page
    ]
    return MethodPage(items=items, next_cursor=next_cursor, total=len(chosen))


def facets(snapshot: Snapshot) -> Facets:
    return snapshot.remember(_load_facets)


def _newest_first(date: dt.date | None) -> str:
    return f"{(dt.date.max - (date or dt.date.min)).days:07}"


def _load_landings(snapshot: Snapshot) -> dict[str, dict[str, dt.date]]:
    landings: dict[str, dict[str, dt.date]] = {}
    for target in find_targets(snapshot):
        for slug, found in found_in(snapshot, target).items():
            if found.implementation:
                landings.setdefault(slug, {})[target.framework.name] = found.implementation.date
    return landings


def _load_facets(snapshot: Snapshot) -> Facets:
    known = every_method(snapshot).values()
    return Facets(
        methods=len(known),
        implemented=sum(method.implemented_in > 0 for method in known),
        failures=[(failure.slug, failure.title) for failure in every_failure(snapshot).values()],
        components=sorted({method.component for method in known if method.component}),
        any_corrected=bool(corrections(snapshot)),
    )
