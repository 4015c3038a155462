"""Save and load holds, and the stored findings that a held framework keeps."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from uptake.domain import findings as records
from uptake.domain.code import Release
from uptake.domain.fixes import FixCommit
from uptake.domain.frameworks import Framework
from uptake.domain.pulls import PullFinding, PullHead
from uptake.domain.vocabulary import Status
from uptake.store.rows import as_row, replace_all
from uptake.store.tables import findings as tables
from uptake.store.tables.base import Base
from uptake.store.tables.fixes import FixRow
from uptake.store.tables.operations import BaselineRow, HoldRow
from uptake.store.tables.pulls import PullFindingRow

T = TypeVar("T")


@dataclass(frozen=True)
class Hold:
    framework: str
    since: dt.datetime
    methods_before: int
    # Methods and releases, as `domain.holds` spells them.
    dropped: list[str]


@dataclass(frozen=True)
class Baseline:
    framework: str
    head: str
    with_all_layers: bool


def load_holds(connection: Connection) -> dict[str, Hold]:
    return {each.framework: each for each in _typed(Hold, _rows(connection, HoldRow))}


def load_baselines(connection: Connection) -> dict[str, Baseline]:
    return {each.framework: each for each in _typed(Baseline, _rows(connection, BaselineRow))}


def save_holds(
    connection: Connection, holds: Iterable[Hold], baselines: Iterable[Baseline]
) -> None:
    replace_all(connection, HoldRow, map(as_row, holds))
    replace_all(connection, BaselineRow, map(as_row, baselines))


def present_methods(connection: Connection, framework: str) -> set[str]:
    link = tables.ImplementationRow.__table__.c
    query = select(link.method).where(link.framework == framework, link.status != Status.REMOVED)
    return set(connection.scalars(query))


def release_tags(connection: Connection, framework: str) -> set[str]:
    return set(connection.scalars(select(tables.ReleaseRow.tag).filter_by(framework=framework)))


def load_findings_of(
    connection: Connection, framework: Framework, heads: Mapping[str, Sequence[PullHead]]
) -> records.Findings:
    """Without its methods. A finding on a pull request counts only while its head is the same."""

    def rows(model: type[Base]) -> list[dict[str, Any]]:
        return _rows(connection, model, framework=framework.name)

    (stored,) = _rows(connection, tables.FrameworkRow, name=framework.name)
    releases = sorted(_typed(Release, rows(tables.ReleaseRow)), key=lambda each: each.position)
    unread = _typed(records.SkippedFile, stored["unread_files"])
    copy = records.FrameworkCopy(
        framework, stored["as_of"], stored["head"], tuple(releases), tuple(unread)
    )
    current = {(name, head.number, head.head) for name, each in heads.items() for head in each}
    pulls = [
        r for r in rows(PullFindingRow) if (r["repository"], r["number"], r["head"]) in current
    ]
    return records.Findings(
        frameworks=[copy],
        implementations=_typed(records.Implementation, rows(tables.ImplementationRow)),
        release_states=_typed(records.ReleaseState, rows(tables.ReleaseStateRow)),
        fixes=_typed(FixCommit, rows(FixRow)),
        mentions=_typed(records.Mention, rows(tables.MentionRow)),
        pulls=_typed(PullFinding, pulls),
        review_items=_typed(records.ReviewItem, rows(tables.ReviewItemRow)),
        corrections=_typed(records.Correction, rows(tables.CorrectionRow)),
    )


def load_methods(connection: Connection) -> dict[str, records.Method]:
    return {each.slug: each for each in _typed(records.Method, _rows(connection, tables.MethodRow))}


def load_keys(connection: Connection, methods: Collection[str]) -> dict[tuple[str, str], str]:
    key = tables.MethodKeyRow.__table__.c
    rows = connection.execute(select(key.method, key.key, key.kind).where(key.method.in_(methods)))
    return {(row.method, row.key): row.kind for row in rows}


def _rows(connection: Connection, model: type[Base], **where: str) -> list[dict[str, Any]]:
    query = select(model.__table__).filter_by(**where).order_by(*model.__table__.primary_key)
    return [dict(row) for row in connection.execute(query).mappings()]


def _typed(record_type: type[T], rows: list[dict[str, Any]]) -> list[T]:
    return list(map(TypeAdapter(record_type).validate_python, rows))
