"""Load and replace the matcher's findings."""

import datetime as dt
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, func, select, update

from uptake.domain import findings as records
from uptake.domain.advisories import Advisory, AdvisoryCoverage
from uptake.domain.code import ReleaseTag
from uptake.domain.edition import edition
from uptake.domain.findings import Findings, FrameworkCopy
from uptake.domain.frameworks import Framework
from uptake.domain.offers import TreeOffers
from uptake.domain.pulls import JudgedPull
from uptake.domain.versions import stable_version
from uptake.store.findings.offers import save_offers
from uptake.store.ledger.decisions import save_slugs
from uptake.store.records import load_records, load_table
from uptake.store.rows import as_row, replace_all
from uptake.store.tables import findings as tables
from uptake.store.tables.advisories import AdvisoryCoverageRow, AdvisoryRow
from uptake.store.tables.base import Base
from uptake.store.tables.offers import TreeOffersRow
from uptake.store.tables.pulls import PullFindingRow

_PARTS: dict[str, tuple[type[Base], type]] = {
    "methods": (tables.MethodRow, records.Method),
    "implementations": (tables.ImplementationRow, records.Implementation),
    "release_states": (tables.ReleaseStateRow, records.ReleaseState),
    "advisories": (AdvisoryRow, Advisory),
    "advisory_coverage": (AdvisoryCoverageRow, AdvisoryCoverage),
    "mentions": (tables.MentionRow, records.Mention),
    "review_items": (tables.ReviewItemRow, records.ReviewItem),
    "corrections": (tables.CorrectionRow, records.Correction),
}


def stored_fingerprint(connection: Connection) -> str | None:
    """What the findings were made from; None before the first analysis."""
    return connection.scalar(select(tables.AnalysisRow.fingerprint))


def record_analysis(
    connection: Connection, fingerprint: str, with_catalog: bool, with_corrections: bool
) -> None:
    layers = {"with_catalog": with_catalog, "with_corrections": with_corrections}
    row = {"finished_at": dt.datetime.now(dt.UTC), "fingerprint": fingerprint, **layers}
    replace_all(connection, tables.AnalysisRow, [row | {"edition": edition()}])


def outdated_layers(connection: Connection) -> tuple[bool, bool] | None:
    """Whether findings that another release made had the catalog, and corrections."""
    model = tables.AnalysisRow
    query = select(model.with_catalog, model.with_corrections)
    row = connection.execute(query.where(model.edition.is_distinct_from(edition()))).first()
    return (row.with_catalog, row.with_corrections) if row else None


def mark_amended(connection: Connection) -> None:
    """Tells readers that a finding has changed outside an analysis."""
    count = func.coalesce(tables.AnalysisRow.amendments, 0)
    connection.execute(update(tables.AnalysisRow).values(amendments=count + 1))


def save_findings(connection: Connection, findings: Findings) -> None:
    copies = findings.frameworks
    replace_all(connection, tables.FrameworkRow, map(_framework_row, range(len(copies)), copies))
    replace_all(connection, tables.ReleaseRow, (r for copy in copies for r in _release_rows(copy)))
    keys = ({"method": slug, "key": key, "kind": k} for (slug, key), k in findings.keys.items())
    replace_all(connection, tables.MethodKeyRow, keys)
    for part, (model, _) in _PARTS.items():
        replace_all(connection, model, map(as_row, getattr(findings, part)))
    save_offers(connection, findings.offers)
    save_slugs(connection, findings.slugs)


def load_findings(connection: Connection, frameworks: Iterable[Framework]) -> Findings:
    """Without the slugs. Of `frameworks`, those that were analysed get a copy."""
    stored = {row.name: row for row in connection.execute(select(tables.FrameworkRow))}
    copies = []
    for framework in (framework for framework in frameworks if framework.name in stored):
        row, query = stored[framework.name], select(tables.ReleaseRow)
        query = query.filter_by(framework=framework.name).order_by(tables.ReleaseRow.position)
        releases = tuple(load_records(connection, ReleaseTag, query))
        unread = TypeAdapter(tuple[records.SkippedFile, ...]).validate_python(row.unread_files)
        copies.append(
            FrameworkCopy(framework, row.as_of, row.head, releases, unread, row.has_python)
        )
    keys = connection.execute(select(tables.MethodKeyRow))
    return Findings(
        frameworks=copies,
        keys={(row.method, row.key): row.kind for row in keys},
        offers=load_table(connection, TreeOffers, TreeOffersRow),
        pulls=[*load_table(connection, JudgedPull, PullFindingRow)],
        **{part: load_table(connection, kind, model) for part, (model, kind) in _PARTS.items()},  # type: ignore[arg-type]
    )


def _framework_row(position: int, copy: FrameworkCopy) -> dict[str, Any]:
    row = as_row(copy.framework)
    del row["release_tags"], row["reward_argument"]
    unread = [as_row(file) for file in copy.unread_files]
    row |= {"as_of": copy.as_of, "head": copy.head, "has_python": copy.has_python}
    return dict(row, position=position, unread_files=unread)


def _release_rows(copy: FrameworkCopy) -> Iterator[dict[str, Any]]:
    for position, release in enumerate(copy.releases):
        yield {
            "framework": copy.framework.name,
            "tag": release.tag,
            "position": position,
            "version": stable_version(release.tag),
            "commit": release.commit,
            "date": release.date,
        }
