"""Replace the matcher's findings."""

import datetime as dt
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, func, select, update

from uptake.domain.findings import Findings, FrameworkCopy
from uptake.domain.versions import stable_version
from uptake.store.ledger.decisions import save_slugs
from uptake.store.rows import as_row, replace_all
from uptake.store.tables import findings as tables


def stored_fingerprint(connection: Connection) -> str | None:
    """What the findings were made from; None before the first analysis."""
    return connection.scalar(select(tables.AnalysisRow.fingerprint))


def record_analysis(
    connection: Connection, fingerprint: str, with_catalog: bool, with_corrections: bool
) -> None:
    layers = {"with_catalog": with_catalog, "with_corrections": with_corrections}
    row = {"finished_at": dt.datetime.now(dt.UTC), "fingerprint": fingerprint, **layers}
    replace_all(connection, tables.AnalysisRow, [row])


def mark_amended(connection: Connection) -> None:
    """Tells readers that a finding has changed outside an analysis."""
    count = func.coalesce(tables.AnalysisRow.amendments, 0)
    connection.execute(update(tables.AnalysisRow).values(amendments=count + 1))


def save_findings(connection: Connection, findings: Findings) -> None:
    copies = findings.frameworks
    replace_all(connection, tables.FrameworkRow, map(_framework_row, range(len(copies)), copies))
    replace_all(connection, tables.ReleaseRow, (r for each in copies for r in _release_rows(each)))
    keys = ({"method": slug, "key": key, "kind": k} for (slug, key), k in findings.keys.items())
    replace_all(connection, tables.MethodKeyRow, keys)
    for model, records in (
        (tables.MethodRow, findings.methods),
        (tables.ImplementationRow, findings.implementations),
        (tables.ReleaseStateRow, findings.release_states),
        (tables.MentionRow, findings.mentions),
        (tables.ReviewItemRow, findings.review_items),
        (tables.CorrectionRow, findings.corrections),
    ):
        replace_all(connection, model, map(as_row, records))
    save_slugs(connection, findings.slugs)


def _framework_row(position: int, copy: FrameworkCopy) -> dict[str, Any]:
    row = as_row(copy.framework)
    del row["release_tags"]
    unread = [as_row(file) for file in copy.unread_files]
    return dict(row, position=position, as_of=copy.as_of, head=copy.head, unread_files=unread)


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
