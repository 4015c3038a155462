"""When methods land, how long they take, which get in, and who commits them."""

from bisect import bisect_left
from collections import defaultdict
from statistics import median

from pydantic import Field

from uptake.audit.cohorts import quarters, waits
from uptake.domain.audit import PoolPaper, quarter_of
from uptake.queries.audit.figures import Figure, Rated, Tally, estimated, rate
from uptake.queries.audit.scope import Selection, whole_pool
from uptake.queries.base import Record
from uptake.queries.snapshot import Snapshot

MILESTONE_DAYS = (0, 30, 90, 180, 365, 540, 730, 1095, 1460, 1825)
_COMPONENT_TITLES = {"kl": "KL", "moe": "Mixture of experts", "offpolicy": "Off-policy"}
_COMMITTERS = {
    True: ("author", "An author of the paper"),
    False: ("other", "Someone else"),
    None: ("unknown", "Cannot be told"),
}


class QuarterLandings(Record):
    quarter: str
    landings: int = Field(description="Pairs of a paper and a framework.")
    upper_bounds: int = Field(description="Of the landings, those that may have been earlier.")
    papers: int
    first_landings: int = Field(description="Papers that reached their first framework.")


class InclusionStep(Rated):
    """`rate` is the Kaplan-Meier estimate of the share included by `day`."""

    day: int
    followed: int = Field(description="Papers followed to this day and not included before it.")
    included: int = Field(description="Papers included by this day.")
    milestone: bool = Field(description="Whether the page's table shows this day.")


class FrameworkLag(Record):
    framework: str
    title: str
    papers: int
    first: int = Field(description="Papers that no other chosen framework had sooner.")
    median_days: float | None
    lag_days: list[int] = Field(description="Of each landing whose date is exact.")


class ComponentInclusion(Rated):
    component: str
    title: str
    papers: int
    included: int


class Committer(Rated):
    committer: str
    title: str
    landings: int
    papers: int


def landings_figure(selection: Selection, tally: Tally) -> Figure[QuarterLandings]:
    pairs = [(paper, landing) for paper in selection.pool.included for landing in paper.landings]
    if reason := selection.lacks_landings:
        return Figure[QuarterLandings](unavailable=reason)
    days = [landing.date for _, landing in pairs]
    rows = []
    for quarter in quarters(min(days), max(days)):
        landed = [
            (paper, landing) for paper, landing in pairs if quarter_of(landing.date) == quarter
        ]
        papers = list(dict.fromkeys(paper for paper, _ in landed))
        firsts = [paper for paper, landing in landed if landing is paper.landings[0]]
        group = f"landings.{quarter}"
        rows.append(
            QuarterLandings(
                quarter=quarter,
                landings=len(landed),
                upper_bounds=sum(landing.date_is_upper_bound for _, landing in landed),
                papers=tally.count(f"{group}.papers", f"Landed in {quarter}", papers),
                first_landings=tally.count(
                    f"{group}.first_landings", f"First landed in {quarter}", firsts
                ),
            )
        )
    return Figure[QuarterLandings](rows=rows)


def survival_figure(selection: Selection, tally: Tally) -> Figure[InclusionStep]:
    if selection.lacks_landings or not selection.scope.as_of:
        return Figure[InclusionStep](unavailable=selection.lacks_landings)
    found = waits(selection.pool, selection.scope.as_of)
    if not found.included:
        reason = f"No paper had landed by {selection.scope.as_of}, the date of our oldest copy."
        return Figure[InclusionStep](unavailable=reason)
    curve = found.curve()
    followed = found.followed
    longest = followed[-1]
    milestones = {day for day in MILESTONE_DAYS if day < longest} | {longest}
    rows = []
    for day in sorted(milestones | {step.day for step in curve}):
        passed = [step.share for step in curve if step.day <= day]
        papers = [paper for days, paper in found.included if days <= day]
        estimate = estimated(passed[-1]) if passed else rate(0, len(followed))
        title = f"Included within {day} days, by {selection.scope.as_of}"
        rows.append(
            InclusionStep(
                day=day,
                followed=len(followed) - bisect_left(followed, day),
                included=tally.count(f"survival.{day}.included", title, papers),
                milestone=day in milestones,
                **estimate,
            )
        )
    return Figure[InclusionStep](rows=rows)


def lags_figure(selection: Selection, tally: Tally) -> Figure[FrameworkLag]:
    if reason := selection.lacks_landings:
        return Figure[FrameworkLag](unavailable=reason)
    rows = []
    for framework in selection.frameworks:
        landed = {
            paper: landing
            for paper in selection.pool.included
            for landing in paper.landings
            if landing.framework == framework.name
        }
        lags = sorted(
            p.lag(landing) for p, landing in landed.items() if not landing.date_is_upper_bound
        )
        firsts = [
            paper for paper, landing in landed.items() if landing.date == paper.landings[0].date
        ]
        group, title = f"lags.{framework.short_name}", framework.title
        rows.append(
            FrameworkLag(
                framework=framework.short_name,
                title=title,
                papers=tally.count(f"{group}.papers", f"Included in {title}", list(landed)),
                first=tally.count(f"{group}.first", f"Included in {title} first", firsts),
                median_days=median(lags) if lags else None,
                lag_days=lags,
            )
        )
    return Figure[FrameworkLag](rows=rows)


def components_figure(
    snapshot: Snapshot, selection: Selection, tally: Tally
) -> Figure[ComponentInclusion]:
    if reason := selection.lacks_code:
        return Figure[ComponentInclusion](unavailable=reason)
    rows = []
    for component, of_all_dates in snapshot.remember(_group_by_component).items():
        if not (papers := selection.pool.among(of_all_dates).general):
            continue
        name = component or "unlabelled"
        included = [paper for paper in selection.pool.included if paper.component == component]
        label = _COMPONENT_TITLES.get(name) or name.replace("_", " ").capitalize()
        group, title = f"components.{name}", f"Component: {label}"
        rows.append(
            ComponentInclusion(
                component=name,
                title=label,
                papers=tally.count(f"{group}.papers", title, papers),
                included=tally.count(f"{group}.included", f"{title}, included", included),
                **rate(len(included), len(papers)),
            )
        )
    rows.sort(key=lambda row: (-(row.rate or 0), -row.papers, row.component))
    return Figure[ComponentInclusion](rows=rows)


def _group_by_component(snapshot: Snapshot) -> dict[str | None, list[PoolPaper]]:
    groups = defaultdict(list)
    for paper in whole_pool(snapshot).general:
        groups[paper.component].append(paper)
    return groups


def committers_figure(selection: Selection, tally: Tally) -> Figure[Committer]:
    if reason := selection.lacks_landings:
        return Figure[Committer](unavailable=reason)
    # The commit behind an upper bound is an import of much else, and not the landing itself.
    pairs = [
        (paper, None if landing.date_is_upper_bound else landing.by_author)
        for paper in selection.pool.included
        for landing in paper.landings
    ]
    rows = []
    for by_author, (name, title) in _COMMITTERS.items():
        landed = [paper for paper, found in pairs if found is by_author]
        papers = list(dict.fromkeys(landed))
        rows.append(
            Committer(
                committer=name,
                title=title,
                landings=len(landed),
                papers=tally.count(f"committers.{name}.papers", f"Committer: {title}", papers),
                **rate(len(landed), len(pairs)),
            )
        )
    return Figure[Committer](rows=rows)
