"""Which answers rest on the starter findings, and of what date."""

import datetime as dt
from typing import Any

from pydantic import Field
from sqlalchemy import func, select

from uptake.queries.base import Record, columns, rows_of
from uptake.queries.framework.targets import frameworks
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.papers import PaperFindingRow
from uptake.store.tables.starter import (
    STARTER_PAPER_IDS,
    STARTER_READER,
    OwnImplementationRow,
    StarterBlindSpotRow,
    StarterPartRow,
)

MAX_FRAMEWORKS_NAMED = 3


class StarterUse(Record):
    """What the findings that ship with Uptake stand in for, until it is first synced."""

    as_of: dt.date = Field(description="The date of the newest of them.")
    code: list[str] = Field(description="Frameworks whose code has not been read.")
    pulls: list[str] = Field(description="Frameworks whose pull requests have not been read.")
    papers: int = Field(description="Papers known only by id, date, labels and names.")
    papers_in_pool: int
    summary: str = Field(description="All this, in a sentence.")


def starter_use(snapshot: Snapshot) -> StarterUse | None:
    return snapshot.remember(_load)


def is_blind_spot(snapshot: Snapshot, framework: str, method: str) -> bool:
    """The framework's findings are the starter's, and were made without knowing of the method."""
    use = starter_use(snapshot)
    return bool(use and framework in use.code and method in snapshot.remember(_load_blind_spots))


def own_implementations(snapshot: Snapshot) -> list[dict[str, Any]]:
    """Only while starter findings are in use: otherwise every implementation is our own."""
    return list(snapshot.connection.scalars(select(columns(OwnImplementationRow).record)))


def starter_paper_ids(snapshot: Snapshot) -> set[str]:
    return set(snapshot.connection.scalars(STARTER_PAPER_IDS))


def _load_blind_spots(snapshot: Snapshot) -> set[str]:
    return set(snapshot.connection.scalars(rows_of(StarterBlindSpotRow)))


def _load(snapshot: Snapshot) -> StarterUse | None:
    execute, finding = snapshot.connection.execute, columns(PaperFindingRow)
    parts = {(row.source, row.scope): row.as_of for row in execute(rows_of(StarterPartRow))}
    if not parts:
        return None
    tracked = frameworks(snapshot)
    code, pulls = ([n for n in tracked if (source, n) in parts] for source in ("code", "pulls"))
    counts = select(func.count(), func.count().filter(finding.in_pool))
    papers, in_pool = execute(counts.where(finding.reader_version == STARTER_READER)).one()

    def named(names: list[str]) -> str:
        if len(names) > MAX_FRAMEWORKS_NAMED:
            return f"{len(names)} frameworks"
        return _listed([tracked[name].title for name in names])

    subjects = [named(code)] if code else []
    if only_pulls := [name for name in pulls if name not in code]:
        subjects.append(f"the pull requests of {named(only_pulls)}")
    if papers:
        subjects.append(f"{papers:,} paper{'s' * (papers > 1)}")
    as_of = max(parts.values())
    what = ", and for ".join(subjects or ["some papers"])
    summary = f"Starter findings of {as_of} stand in for {what}."
    return StarterUse(
        as_of=as_of, code=code, pulls=pulls, papers=papers, papers_in_pool=in_pool, summary=summary
    )


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
