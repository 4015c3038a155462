"""Save and load pull-request heads, trial merges and the findings on them."""

import datetime as dt
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, delete, func, select, update

from uptake.domain.code import Option, OptionKind
from uptake.domain.digests import digest_of
from uptake.domain.frameworks import Framework
from uptake.domain.pulls import (
    AddedOption,
    HeadStatus,
    JudgedPull,
    PullCoverage,
    PullHead,
    TrialMerge,
)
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
_HEAD_FIELDS = [field.name for field in fields(PullHead)]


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


def pulls_revision(connection: Connection) -> str:
    """Changes whenever a repository's heads do."""
    return digest_of(sorted(map(tuple, connection.execute(select(PullRepositoryRow.__table__)))))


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
    connection: Connection, pulls: Iterable[JudgedPull], coverage: Iterable[PullCoverage]
) -> None:
    """Of two for one place, the later counts. Trials come at any time, so they are joined here."""
    stored = connection.execute(select(TrialMergeRow.__table__)).mappings()
    trials = {(row["repository"], row["head"]): _trial_columns(dict(row)) for row in stored}
    rows = {
        (pull.method, pull.repository, pull.number): as_row(pull)
        | (trials.get((pull.repository, pull.head), {}) if pull.state is PullState.UNMERGED else {})
        for pull in pulls
    }
    replace_all(connection, PullFindingRow, rows.values())
    replace_all(connection, PullCoverageRow, {c.repository: as_row(c) for c in coverage}.values())


def count_heads(connection: Connection, frameworks: Sequence[Framework]) -> list[PullCoverage]:
    owners = {name: framework.name for framework in frameworks for name in framework.repositories}
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    groups = (PullHeadRow.repository, PullHeadRow.status)
    for name, status, count in connection.execute(select(*groups, func.count()).group_by(*groups)):
        counts[name][status] = count
    return [
        PullCoverage(name, owners[name], as_of, sum(counts[name].values()), **counts[name])
        for name, as_of in connection.execute(
            select(PullRepositoryRow.name, PullRepositoryRow.as_of)
        )
        if name in owners and as_of
    ]


def _trial_columns(trial: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "mergeability": trial["result"],
        "conflicts": None if trial["result"] == Mergeability.UNKNOWN else len(trial["conflicts"]),
        "conflicting_paths": trial["conflicts"],
        "tried_against": trial["against"],
        "tried_as_of": trial["as_of"],
        "merge_problem": trial["problem"],
    }


def _head_row(repository: str, head: PullHead) -> dict[str, Any]:
    options = [added.option for added in head.options]
    citations = [option.value for option in options if option.kind is OptionKind.CITATION]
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
