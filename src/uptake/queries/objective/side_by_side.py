"""What one method computes in each framework, or in each release of one."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from pydantic import Field

from uptake.domain.objective import FACETS, Objective, unknown_facets
from uptake.objective.offers import MethodOffer, OfferFinder
from uptake.objective.rulebook import Rulebook
from uptake.queries.base import Record
from uptake.queries.errors import NotFoundError
from uptake.queries.framework.compare import Side, side_of
from uptake.queries.framework.profiles import catalog_of, rulebook_of
from uptake.queries.framework.targets import Target, frameworks, releases
from uptake.queries.method.summary import every_method
from uptake.queries.objective.facets import FacetRow, facet_rows
from uptake.queries.snapshot import Snapshot


class ObjectiveColumn(Record):
    target: Side
    since: str | None = Field(description="The first of a run of releases that compute the same.")
    entry: str
    settings: list[str] = Field(description="What is typed. All else is left at its default.")
    facets: dict[str, FacetRow]
    unknown: list[str] = Field(description="Facets that apply here, and are not known.")
    outliers: list[str] = Field(
        description="The facets that differ from most frameworks', or from the release before."
    )


class SideBySide(Record):
    method: str
    name: str
    is_recipe: bool = Field(description="A recipe is set whole; a method by its required keys.")
    framework: str | None = Field(description="Set where the columns are its releases.")
    titles: dict[str, str] = Field(description="The facets that any column has, in order.")
    columns: list[ObjectiveColumn]
    without_route: list[Side] = Field(description="Their profile has no way to this method.")
    without_profile: list[Side] = Field(description="No profile holds, so we have not looked.")


@dataclass(eq=False)
class _Candidate:
    target: Target
    rulebook: Rulebook
    offer: MethodOffer
    objective: Objective
    since: str | None = None


def comparable_methods(snapshot: Snapshot) -> dict[str, str]:
    """Names by slug, of the methods that the catalog describes by their facets."""
    known, entries = every_method(snapshot), catalog_of(snapshot).methods
    names = {slug: known[slug].name for slug in entries.keys() & known if entries[slug].computes}
    return dict(sorted(names.items(), key=lambda pair: pair[1].casefold()))


def side_by_side(snapshot: Snapshot, slug: str, within: Target | None = None) -> SideBySide:
    """Each framework at its latest release or, `within` one, its releases."""
    if slug not in catalog_of(snapshot).methods or slug not in every_method(snapshot):
        raise NotFoundError(f"The catalog has no method {slug}, so no profile describes it.")
    kept: dict[tuple[str, str | None], SideBySide] = snapshot.store(__name__)
    if (key := (slug, within.framework.name if within else None)) not in kept:
        kept[key] = _compared(snapshot, slug, within)
    return kept[key]


def _compared(snapshot: Snapshot, slug: str, within: Target | None) -> SideBySide:
    methods = catalog_of(snapshot).methods
    is_recipe = methods[slug].is_recipe
    offers: dict[object, MethodOffer | None] = {}
    runs: list[_Candidate] = []
    without_route, without_profile = [], []
    continues = False
    for target in _targets(snapshot, within):
        if not (rulebook := rulebook_of(snapshot, target)):
            without_profile.append(side_of(target))
            continue
        if (key := (rulebook.anchored, rulebook.signature)) not in offers:
            offers[key] = OfferFinder(rulebook, methods).offer(slug)
        if not (offer := offers[key]):
            without_route.append(side_of(target))
        else:
            run = _Candidate(
                target, rulebook, offer, (offer.evaluation if is_recipe else offer.plain).objective
            )
            if continues and (last := runs[-1]).objective == run.objective:
                run.since = runs.pop().since or side_of(last.target).release
            runs.append(run)
        continues = bool(within and offer)
    outliers = partial(_changes, runs) if within else partial(_minorities, runs)
    return SideBySide(
        method=slug,
        name=every_method(snapshot)[slug].name,
        is_recipe=is_recipe,
        framework=within.framework.name if within else None,
        titles={n: f.title for n, f in FACETS.items() if any(n in run.objective for run in runs)},
        columns=[_column(run, is_recipe, outliers(run)) for run in runs],
        without_route=without_route,
        without_profile=without_profile,
    )


def _targets(snapshot: Snapshot, within: Target | None) -> list[Target]:
    if within:
        known = releases(snapshot, within.framework.name)
        return [Target(within.framework, release) for release in (*known, None)]
    every = frameworks(snapshot).values()
    return [Target(framework, *releases(snapshot, framework.name)[-1:]) for framework in every]


def _column(run: _Candidate, is_recipe: bool, outliers: list[str]) -> ObjectiveColumn:
    block, evaluation = run.offer.block, run.offer.evaluation if is_recipe else run.offer.plain
    return ObjectiveColumn(
        target=side_of(run.target),
        since=run.since,
        entry=block.entry,
        settings=[line.text for line in block.lines if line.is_required or is_recipe],
        facets={row.facet: row for row in facet_rows(run.target, run.rulebook, evaluation)},
        unknown=unknown_facets(run.objective),
        outliers=outliers,
    )


def _changes(runs: list[_Candidate], run: _Candidate) -> list[str]:
    before = runs[max(runs.index(run) - 1, 0)].objective
    return [facet for facet, value in run.objective.items() if before.get(facet, value) != value]


def _minorities(runs: list[_Candidate], run: _Candidate) -> list[str]:
    def commonest(facet: str) -> object:
        values = Counter(other.objective[facet] for other in runs if facet in other.objective)
        return values.most_common(1)[0][0]

    return [facet for facet, value in run.objective.items() if value != commonest(facet)]
