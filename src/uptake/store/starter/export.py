"""Read findings back out of the tables, in a fixed order, to make the starter findings."""

from collections import defaultdict
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, select

from uptake.domain.starter import StarterFramework, StarterPaper
from uptake.store.facts.papers import load_profiles
from uptake.store.findings.failures import failures_by_paper
from uptake.store.tables import findings as tables
from uptake.store.tables.base import Base
from uptake.store.tables.fixes import FixRow
from uptake.store.tables.papers import PaperFindingRow
from uptake.store.tables.pulls import PullCoverageRow, PullFindingRow
from uptake.store.tables.rules import ContributionRulesRow

_PARTS = {
    "releases": tables.ReleaseRow,
    "implementations": tables.ImplementationRow,
    "release_states": tables.ReleaseStateRow,
    "fixes": FixRow,
    "mentions": tables.MentionRow,
    "review_items": tables.ReviewItemRow,
    "pulls": PullFindingRow,
    "pull_coverage": PullCoverageRow,
}


def load_framework(connection: Connection, name: str) -> StarterFramework | None:
    """None unless its code has been read."""
    copies = _rows(connection, tables.FrameworkRow, name=name)
    if not copies or not copies[0]["as_of"]:
        return None
    [copy] = copies
    parts = {part: _rows(connection, model, framework=name) for part, model in _PARTS.items()}
    parts["releases"].sort(key=lambda each: each["position"])
    rules = next(iter(_rows(connection, ContributionRulesRow, framework=name)), None)
    values = dict(copy, **parts, rules=rules)
    return TypeAdapter(StarterFramework).validate_python(to_jsonable_python(values))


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
