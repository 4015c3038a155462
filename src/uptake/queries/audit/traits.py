"""What gets in: the traits of included papers against those of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from uptake.audit import published
from uptake.audit.comparison import Split, Trait, from_outside, others_of_same_quarters, split
from uptake.audit.statistics import difference, wilson
from uptake.domain.audit import PoolPaper, Traits
from uptake.queries.audit.figures import Figure, Rated, Tally, estimated, rate
from uptake.queries.audit.scope import Selection, whole_pool
from uptake.queries.base import Record
from uptake.queries.snapshot import Snapshot
from uptake.store.findings import audit as store


class TraitShare(Rated):
    """`rate` is `yes` out of `yes` and `no`."""

    yes: int
    no: int
    uncounted: int = Field(description="Known from an abstract alone, or from outside the sample.")
    unknown: int


class TraitComparison(Record):
    trait: Trait
    title: str
    included: TraitShare
    others: TraitShare
    gap: Rated = Field(description="Included less others, with Newcombe's interval.")
    published: str | None


class TraitFigure(Figure[TraitComparison]):
    credits: list[str] = Field(default_factory=list, description="Of the imported traits.")


@dataclass(frozen=True)
class _SortedOut:
    """The general papers of the whole pool, as if none were included. A scope only cuts these."""

    splits: dict[Trait, Split]
    credited: list[PoolPaper]
    affiliated: list[PoolPaper]


def known_traits(snapshot: Snapshot) -> dict[str, Traits]:
    return snapshot.remember(_load_traits)


def traits_figure(
    snapshot: Snapshot, selection: Selection, tally: Tally, *, outside: bool = False
) -> TraitFigure:
    """With `outside`, only for papers known not to be from the frameworks' own companies."""
    if reason := selection.lacks_landings:
        return TraitFigure(unavailable=reason)
    known, sorted_out = known_traits(snapshot), snapshot.remember(_sort_out)

    def others_among(papers: list[PoolPaper]) -> list[PoolPaper]:
        return others_of_same_quarters(selection.pool.among(papers))

    included, others = selection.pool.included, others_among(sorted_out.credited)
    name, lack = "traits", "No full text of these papers has been read"
    if outside:
        companies = {framework.company for framework in selection.frameworks}
        included = from_outside(included, companies, known)
        others = from_outside(others_among(sorted_out.affiliated), companies, known)
        name, lack = "outside_traits", "No paper is yet known to come from outside these companies"
    rows = []
    for trait, whole in sorted_out.splits.items():
        ours = split(included, trait, known)
        theirs = split(others, trait, known) if outside else whole.each(others_among)
        first, second = (wilson(len(s.yes), len(s.yes) + len(s.no)) for s in (ours, theirs))
        group, title = f"{name}.{trait}", trait.label + (", outside papers" if outside else "")
        rows.append(
            TraitComparison(
                trait=trait,
                title=trait.label,
                included=_share(ours, tally, f"{group}.included", f"{title}: included"),
                others=_share(theirs, tally, f"{group}.others", f"{title}: not included"),
                gap=Rated(**estimated(difference(first, second) if first and second else None)),
                published=None if outside else published.TRAITS[trait],
            )
        )
    if all(row.included.rate is None and row.others.rate is None for row in rows):
        found = "; ".join(f"{row.title.lower()}, {row.published}" for row in rows if row.published)
        return TraitFigure(unavailable=f"{lack}." + f" As published: {found}." * bool(found))
    return TraitFigure(rows=rows, credits=_credits([*included, *others], known))


def _share(found: Split, tally: Tally, group: str, title: str) -> TraitShare:
    def count(column: str, papers: list[PoolPaper]) -> int:
        return tally.count(f"{group}_{column}", f"{title}, {column}", papers)

    return TraitShare(
        yes=count("yes", found.yes),
        no=count("no", found.no),
        uncounted=count("uncounted", found.uncounted),
        unknown=count("unknown", found.unknown),
        **rate(len(found.yes), len(found.yes) + len(found.no)),
    )


def _credits(papers: Sequence[PoolPaper], known: dict[str, Traits]) -> list[str]:
    read = (known[paper.arxiv_id] for paper in papers if paper.arxiv_id in known)
    return sorted({traits.credit for traits in read if traits.credit})


def _sort_out(snapshot: Snapshot) -> _SortedOut:
    general, known = whole_pool(snapshot).general, known_traits(snapshot)
    read = [(paper, known[paper.arxiv_id]) for paper in general if paper.arxiv_id in known]
    return _SortedOut(
        {trait: split(general, trait, known) for trait in Trait},
        credited=[paper for paper, traits in read if traits.credit],
        affiliated=[paper for paper, traits in read if traits.companies is not None],
    )


def _load_traits(snapshot: Snapshot) -> dict[str, Traits]:
    return store.load_traits(snapshot.connection)
