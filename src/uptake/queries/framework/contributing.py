"""What a framework asks of contributors, with a link to each rule at the synced commit."""

import datetime as dt
from typing import Any
from urllib.parse import quote

from pydantic import Field

from uptake.domain.frameworks import permalink, repository_url
from uptake.domain.rules import DocumentKind, Strength, Threads, Topic
from uptake.queries.base import Record, rows_of
from uptake.queries.framework.targets import frameworks
from uptake.queries.method.check import Named
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.rules import ContributionRulesRow


class InTree(Record):
    path: str
    line: int | None
    url: str


class RuleDocument(InTree):
    kind: DocumentKind
    was_read: bool


class Quotation(InTree):
    quote: str


class RuleDemand(Quotation):
    topic: Topic
    strength: Strength
    document: DocumentKind = Field(description="What `agent_rules` say binds coding agents only.")


class StaleRule(InTree):
    applies_to: Threads = Field(description="`unknown` where a bot's periods cannot be read.")
    days_to_stale: int | None
    days_to_close: int | None = Field(description="After being marked. Null: never, or unknown.")
    exempt_labels: list[str]
    only_labels: list[str]


class RecentHome(Record):
    """A file or folder that holds methods which landed in the last year."""

    repository: str
    path: str
    url: str
    methods: list[Named]


class Rules(Record):
    """An empty list means that the tree does not say."""

    commit: str
    as_of: dt.date
    documents: list[RuleDocument]
    demands: list[RuleDemand]
    places: list[Quotation] = Field(description="What the files say of where new methods go.")
    precedents: list[RecentHome]
    stale_periods: list[StaleRule]


def rules_of(snapshot: Snapshot, framework: str) -> Rules | None:
    return snapshot.remember(_load).get(framework)


def _load(snapshot: Snapshot) -> dict[str, Rules]:
    rows = snapshot.connection.execute(rows_of(ContributionRulesRow)).all()
    tracked = frameworks(snapshot)
    return {row.framework: _rules(snapshot, row) for row in rows if row.framework in tracked}


def _rules(snapshot: Snapshot, row: Any) -> Rules:
    linked: dict[str, Any] = {
        name: [
            rule | {"url": permalink(row.framework, row.commit, rule["path"], rule["line"])}
            for rule in getattr(row, name)
        ]
        for name in ("documents", "demands", "places", "stale_periods")
    }
    known = every_method(snapshot)
    homes = []
    for precedent in row.precedents:
        # Only the main repository's commit is recorded.
        commit = row.commit if precedent["repository"] == row.framework else "HEAD"
        url = repository_url(precedent["repository"], f"tree/{commit}/{quote(precedent['path'])}")
        methods = [Named.of(known[slug]) for slug in precedent["methods"] if slug in known]
        homes.append(RecentHome(**precedent | {"methods": methods}, url=url))
    return Rules(commit=row.commit, as_of=row.as_of, precedents=homes, **linked)
