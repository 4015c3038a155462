"""Save and load pull-request heads, trial merges and the findings on them."""

import datetime as dt
import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, delete, func, select, update

from uptake.domain.code import Option, OptionKind
from uptake.domain.findings import Findings
from uptake.domain.frameworks import Framework
from uptake.domain.pulls import AddedOption, HeadStatus, PullHead, TrialMerge
from uptake.domain.vocabulary import Mergeability, PullState
from uptake.store.findings.implementations import mark_amended
from uptake.store.rows import as_row, batches, replace_all, upsert
from uptake.store.tables.pulls import (
    PullCoverageRow,
    PullFindingRow,
    PullHeadRow,
    PullRepositoryRow,
    TrialMergeRow,
)

# Anyone can open a pull request, and each wanted paper may cost a request to arXiv.
_MAX_PAPERS_OF_A_HEAD = 20
_HEAD_FIELDS = [each.name for each in fields(PullHead)]
_SHOWN = ("head", "author", "started", "updated", "commits", "files", "additions", "deletions")


def known_heads(
    connection: Connection, repository: str, reader_version: str
) -> dict[int, tuple[str, HeadStatus]] | None:
    """None unless this version of the reader has been at the repository."""
    stored = connection.scalar(select(PullRepositoryRow.reader_version).filter_by(name=repository))
    if stored != reader_version:
        return None
    query = select(PullHeadRow.number, PullHeadRow.head, PullHeadRow.status)
    rows = connection.execute(query.filter_by(repository=repository))
    return {number: (head, HeadStatus(status)) for number, head, status in rows}


def save_heads(
    connection: Connection,
    repository: str,
    reader_version: str,
    heads: Iterable[PullHead],
    gone: Collection[int] = (),
) -> None:
    stored = connection.scalar(select(PullRepositoryRow.reader_version).filter_by(name=repository))
    if stored != reader_version:
        forget_pulls(connection, repository)
    state = {"name": repository, "reader_version": reader_version, "content": uuid.uuid4().hex}
    # First, so that a second writer of this repository waits here.
    upsert(connection, PullRepositoryRow, [state])
    upsert(connection, PullHeadRow, (_head_row(repository, head) for head in heads))
    for numbers in batches(gone):
        rows = delete(PullHeadRow).filter_by(repository=repository)
        connection.execute(rows.where(PullHeadRow.number.in_(numbers)))


def mark_read(connection: Connection, repository: str, as_of: dt.date) -> None:
    """Every head that the repository had on that day has been read."""
    connection.execute(update(PullRepositoryRow).filter_by(name=repository).values(as_of=as_of))


def forget_pulls(connection: Connection, repository: str) -> None:
    connection.execute(delete(PullRepositoryRow).filter_by(name=repository))
    for model in (PullHeadRow, TrialMergeRow):
        connection.execute(delete(model).filter_by(repository=repository))


def pulls_revision(connection: Connection) -> list[tuple[Any, ...]]:
    return sorted(map(tuple, connection.execute(select(PullRepositoryRow.__table__))))


def cited_in_pulls(connection: Connection, repositories: Collection[str]) -> set[str]:
    """Only heads that add an option count: the others extend reading lists."""
    query = select(PullHeadRow.papers).where(
        PullHeadRow.repository.in_(repositories), PullHeadRow.has_options, PullHeadRow.papers != ""
    )
    cited = (papers.split() for papers in connection.scalars(query))
    return {arxiv_id for ids in cited if len(ids) <= _MAX_PAPERS_OF_A_HEAD for arxiv_id in ids}


def load_heads(connection: Connection, repositories: Iterable[str]) -> dict[str, list[PullHead]]:
    """The heads that add an option."""
    query = select(*(getattr(PullHeadRow, name) for name in _HEAD_FIELDS))
    query = query.where(PullHeadRow.has_options).order_by(PullHeadRow.number)
    return {
        name: [
            _head(row) for row in connection.execute(query.filter_by(repository=name)).mappings()
        ]
        for name in repositories
    }


def heads_to_try(connection: Connection, repository: str, default: str) -> list[tuple[str, str]]:
    """Unmerged heads that add a method and have no answer against `default`, with their bases."""
    answered = select(TrialMergeRow.head).filter_by(repository=repository, against=default)
    found = select(PullFindingRow.head).filter_by(repository=repository, state=PullState.UNMERGED)
    query = select(PullHeadRow.head, PullHeadRow.base).filter_by(repository=repository)
    rows = connection.execute(
        query.where(PullHeadRow.head.in_(found), PullHeadRow.head.not_in(answered)).distinct()
    )
    return sorted((head, base) for head, base in rows if base)


def save_trial(connection: Connection, repository: str, trial: TrialMerge) -> None:
    """It changes no link, so the findings take it at once, without another analysis."""
    row = dict(as_row(trial), repository=repository)
    upsert(connection, TrialMergeRow, [row])
    findings = update(PullFindingRow).filter_by(
        repository=repository, head=trial.head, state=PullState.UNMERGED
    )
    if connection.execute(findings.values(_trial_columns(row))).rowcount:
        mark_amended(connection)


def save_pull_findings(
    connection: Connection,
    findings: Findings,
    heads: Mapping[str, Sequence[PullHead]],
) -> None:
    by_number = {(name, head.number): head for name, each in heads.items() for head in each}
    stored = connection.execute(select(TrialMergeRow.__table__)).mappings()
    trials = {(row["repository"], row["head"]): dict(row) for row in stored}
    rows = []
    for finding in findings.pulls:
        head = by_number[finding.repository, finding.number]
        is_tried = finding.state is PullState.UNMERGED
        trial = trials.get((finding.repository, head.head)) if is_tried else None
        shown = {name: getattr(head, name) for name in _SHOWN}
        rows.append(asdict(finding) | shown | _trial_columns(trial or {}))
    replace_all(connection, PullFindingRow, rows)
    # Heads are judged only where the default branch has been read.
    judged = [copy.framework for copy in findings.frameworks if copy.as_of]
    replace_all(connection, PullCoverageRow, _coverage(connection, judged))


def _trial_columns(trial: Mapping[str, Any]) -> dict[str, Any]:
    result = trial.get("result", Mergeability.UNKNOWN)
    return {
        "mergeability": result,
        "conflicts": None if result == Mergeability.UNKNOWN else len(trial["conflicts"]),
        "conflicting_paths": trial.get("conflicts", []),
        "tried_against": trial.get("against"),
        "tried_as_of": trial.get("as_of"),
        "merge_problem": trial.get("problem"),
    }


def _coverage(connection: Connection, frameworks: Sequence[Framework]) -> list[dict[str, Any]]:
    owners = {name: each.name for each in frameworks for name in each.repositories}
    nothing = dict.fromkeys(["heads", *(status.value for status in HeadStatus)], 0)
    rows: dict[str, dict[str, Any]] = {
        name: {"repository": name, "framework": owners[name], "as_of": as_of, **nothing}
        for name, as_of in connection.execute(
            select(PullRepositoryRow.name, PullRepositoryRow.as_of)
        )
        if name in owners and as_of
    }
    groups = (PullHeadRow.repository, PullHeadRow.status)
    for name, status, count in connection.execute(select(*groups, func.count()).group_by(*groups)):
        if name in rows:
            rows[name][status] = count
            rows[name]["heads"] += count
    return list(rows.values())


def _head_row(repository: str, head: PullHead) -> dict[str, Any]:
    options = [each.option for each in head.options]
    citations = [each.value for each in options if each.kind is OptionKind.CITATION]
    return {name: getattr(head, name) for name in _HEAD_FIELDS} | {
        "repository": repository,
        "papers": " ".join(sorted({*head.cited, *citations})),
        "has_options": len(options) > len(citations),
    }


def _head(row: Mapping[Any, Any]) -> PullHead:
    options = tuple(
        AddedOption(path, line, Option._make((OptionKind(kind), *rest, tuple(cited))))
        for path, line, (kind, *rest, cited) in row["options"]
    )
    typed = {"status": HeadStatus(row["status"]), "options": options}
    return PullHead(**{**row, **typed, **{n: tuple(row[n]) for n in ("subjects", "cited")}})
