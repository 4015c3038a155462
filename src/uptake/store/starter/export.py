"""Read findings back out of the tables, in a fixed order, to make the starter findings."""

from sqlalchemy import Connection, select

from uptake.domain.findings import Findings
from uptake.domain.pulls import JudgedPull, PullCoverage
from uptake.domain.rules import ContributionRules
from uptake.domain.starter import StarterFramework, StarterPaper
from uptake.store.facts.papers import load_profiles
from uptake.store.findings.failures import failures_by_paper
from uptake.store.records import load_table
from uptake.store.tables.papers import PaperFindingRow
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow
from uptake.store.tables.rules import ContributionRulesRow


def load_frameworks(connection: Connection, findings: Findings) -> dict[str, StarterFramework]:
    """Those whose code has been read."""
    read = {}
    for copy in findings.frameworks:
        name = copy.framework.name
        if copy.as_of and copy.head:
            own = findings.only([name])
            rules = load_table(connection, ContributionRules, ContributionRulesRow, framework=name)
            read[name] = StarterFramework(
                copy.as_of, copy.head, copy.releases, copy.unread_files, own.implementations,
                own.release_states, own.mentions, own.review_items,
                next(iter(rules), None),
                load_table(connection, JudgedPull, PullFindingRow, framework=name),
                load_table(connection, PullCoverage, PullCoverageRow, framework=name),
                own.offers,
                advisories=own.advisories, advisory_coverage=own.advisory_coverage,
            )  # fmt: skip
    return read


def load_papers(connection: Connection) -> list[StarterPaper]:
    read = {row.arxiv_id: row for row in connection.execute(select(PaperFindingRow))}
    failures = failures_by_paper(connection)
    copied = ("out_of_pool_reason", "component", "model_report", "label_is_imported", "confidence")
    return [
        StarterPaper(
            profile,
            **{name: getattr(read[profile.arxiv_id], name) for name in copied},
            failures=tuple(sorted(failures.get(profile.arxiv_id, ()))),
        )
        for profile in load_profiles(connection, read)
    ]
