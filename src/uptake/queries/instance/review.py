"""What the matcher would not decide."""

import datetime as dt

from pydantic import Field

from uptake.domain.errors import InputError
from uptake.domain.findings import Doubt, Evidence
from uptake.domain.frameworks import permalink
from uptake.queries.advisory.of_framework import UnreadAdvisory, unread_advisories
from uptake.queries.base import Place, Record, rows_of
from uptake.queries.framework.targets import find_targets
from uptake.queries.paging import Page, PageRequest, sort_and_cut
from uptake.queries.paper import summary as papers
from uptake.queries.snapshot import Snapshot
from uptake.store.findings.offers import load_changed_rules
from uptake.store.tables.findings import ReviewItemRow

MAX_UNREAD_OF_EACH = 20
MAX_UNREAD_OF_ONE = 500


class ReviewFilter(PageRequest):
    framework: str | None = Field(None, description="Only this framework's items.")
    doubt: Doubt | None = Field(None, description="Only this kind of item.")


class Candidate(Record):
    arxiv_id: str
    title: str | None


class OpenQuestion(Record):
    doubt: Doubt
    framework: str
    framework_title: str
    option: str
    date: dt.date
    evidence: Place
    candidates: list[Candidate]
    catalog_lines: str = Field(description="TOML that would settle it.")


class StaleProfileRule(Record):
    """A profile's rule whose code has changed on the default branch."""

    framework: str
    framework_title: str
    rule: str
    true_of: str
    url: str = Field(description="The code that it was read from.")


class ReviewPage(Page[OpenQuestion]):
    total: int
    stale_rules: list[StaleProfileRule] = Field(default_factory=list)
    unread_advisories: list[UnreadAdvisory] = Field(
        default_factory=list, description="Detected and not read: each framework's newest."
    )


def review_queue(snapshot: Snapshot, wanted: ReviewFilter) -> ReviewPage:
    """The newest first."""
    targets = find_targets(snapshot, wanted.framework)
    if any(target.release for target in targets):
        raise InputError("The queue is of default branches. Name the framework without a version.")
    titles = {target.framework.name: target.framework.title for target in targets}
    rows = [
        row
        for row in snapshot.connection.execute(rows_of(ReviewItemRow))
        if row.framework in titles and wanted.doubt in (None, row.doubt)
    ]
    page, next_cursor = sort_and_cut(
        rows,
        lambda row: f"{(dt.date.max - row.date).days} {row.framework} {row.option}",
        wanted.cursor,
        wanted.limit,
    )
    cited = papers.by_id(snapshot, {arxiv_id for row in page for arxiv_id in row.candidates})
    paper_titles = {paper.arxiv_id: paper.title for paper in cited}
    items = [
        OpenQuestion(
            doubt=row.doubt,
            framework=row.framework,
            framework_title=titles[row.framework],
            option=row.option,
            date=row.date,
            evidence=Place.of(Evidence(**row.evidence)),
            candidates=[Candidate(arxiv_id=c, title=paper_titles.get(c)) for c in row.candidates],
            catalog_lines=row.catalog_lines,
        )
        for row in page
    ]
    stale = [
        StaleProfileRule(
            framework=name,
            framework_title=titles[name],
            rule=changed.rule,
            true_of=changed.true_of,
            url=permalink(name, changed.place.commit, changed.place.path, changed.place.line),
        )
        for name, rules in sorted(load_changed_rules(snapshot.connection).items())
        for changed in (rules if name in titles and not wanted.doubt else ())
    ]
    limit = MAX_UNREAD_OF_ONE if wanted.framework else MAX_UNREAD_OF_EACH
    unread = [
        advisory
        for name in (() if wanted.doubt or wanted.cursor else titles)
        for advisory in unread_advisories(snapshot, name)[:limit]
    ]
    return ReviewPage(
        items=items,
        next_cursor=next_cursor,
        total=len(rows),
        stale_rules=stale,
        unread_advisories=unread,
    )
