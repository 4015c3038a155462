"""Read findings back out of the tables, in a fixed order, to make the starter findings."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, select

from uptake.domain.frameworks import Framework
from uptake.domain.pulls import JudgedPull, PullCoverage
from uptake.domain.rules import ContributionRules
from uptake.domain.starter import StarterFramework, StarterPaper
from uptake.store.facts.papers import load_profiles
from uptake.store.findings.failures import failures_by_paper
from uptake.store.findings.implementations import load_findings
from uptake.store.records import load_table
from uptake.store.tables import findings as tables
from uptake.store.tables.base import Base
from uptake.store.tables.papers import PaperFindingRow
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow
from uptake.store.tables.rules import ContributionRulesRow


def load_frameworks(
    connection: Connection, wanted: Iterable[Framework]
) -> dict[str, StarterFramework]:
    """Those whose code has been read."""
    findings, read = load_findings(connection, wanted), {}
    for copy in findings.frameworks:
        name = copy.framework.name
        if copy.as_of and copy.head:
            own = findings.only([name])
            rules = load_table(connection, ContributionRules, ContributionRulesRow, framework=name)
            read[name] = StarterFramework(
                copy.as_of, copy.head, copy.releases, copy.unread_files, own.implementations,
                own.release_states, own.fixes, own.mentions, own.review_items,
                next(iter(rules), None),
                load_table(connection, JudgedPull, PullFindingRow, framework=name),
                load_table(connection, PullCoverage, PullCoverageRow, framework=name),
            )  # fmt: skip
    return read


def load_papers(connection: Connection) -> list[StarterPaper]:
    read = {row["arxiv_id"]: row for row in _rows(connection, PaperFindingRow)}
    failures = failures_by_paper(connection)
    copied = ("out_of_pool_reason", "component", "model_report", "label_is_imported", "confidence")
    return [
        StarterPaper(
            profile,
            **{name: read[profile.arxiv_id][name] for name in copied},
            failures=tuple(sorted(failures.get(profile.arxiv_id, ()))),
        )
        for profile in load_profiles(connection, read)
    ]


def method_sources(connection: Connection) -> dict[str, str | None]:
    """Each method's arXiv id, by slug."""
    return {row["slug"]: row["arxiv_id"] for row in _rows(connection, tables.MethodRow)}


def option_keys(connection: Connection) -> dict[str, list[str]]:
    keys = defaultdict(list)
    for row in _rows(connection, tables.MethodKeyRow, kind="option"):
        keys[row["method"]].append(row["key"])
    return dict(keys)


def _rows(connection: Connection, model: type[Base], **where: str) -> list[dict[str, Any]]:
    """Sorted here, since the two databases collate text differently."""
    table = model.__table__
    rows = connection.execute(select(table).filter_by(**where)).mappings()
    return sorted(map(dict, rows), key=lambda row: [row[key.name] for key in table.primary_key])
