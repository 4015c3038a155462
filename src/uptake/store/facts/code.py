"""Save and load what was read from git."""

import datetime as dt
from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Connection, delete, select, update

from uptake.domain.code import (
    ConfigSpan,
    GitCommit,
    Option,
    OptionKind,
    ReleaseTag,
    RepositoryFacts,
    Span,
    Track,
)
from uptake.domain.versions import in_version_order
from uptake.domain.vocabulary import Syntax
from uptake.store.rows import insert_all, upsert
from uptake.store.tables.base import Base
from uptake.store.tables.code import CommitRow, ConfigSpanRow, OptionSpanRow, RepositoryRow, TagRow

_TRACKS = ("history", "head", "released")
_SPAN_COLUMNS = ("path", "first", "first_line", "line", "end", "cited_since", *Option._fields)
_KINDS = {kind.value: kind for kind in OptionKind}


@dataclass(frozen=True)
class RepositoryState:
    extractor_version: int
    as_of: dt.date
    content: str


def repository_states(connection: Connection) -> dict[str, RepositoryState]:
    rows = connection.execute(select(RepositoryRow.name, *_columns(RepositoryRow, RepositoryState)))
    return {row[0]: RepositoryState(*row[1:]) for row in rows}


def synced_head(connection: Connection, repository: str) -> str | None:
    commits = select(CommitRow.sha).filter_by(repository=repository)
    return connection.scalar(commits.order_by(CommitRow.position.desc()).limit(1))


def branch_commits(connection: Connection, repository: str) -> list[str]:
    return list(connection.scalars(select(CommitRow.sha).filter_by(repository=repository)))


def load_releases(connection: Connection, repository: str) -> list[ReleaseTag]:
    """Oldest version first."""
    query = select(TagRow.position, TagRow.tag, TagRow.commit, TagRow.date)
    rows = connection.execute(query.filter_by(repository=repository))
    return in_version_order(ReleaseTag(*row) for row in rows)


def released_commits(connection: Connection, repository: str) -> list[str]:
    return [release.commit for release in load_releases(connection, repository)]


def set_as_of(connection: Connection, repository: str, as_of: dt.date) -> None:
    connection.execute(update(RepositoryRow).filter_by(name=repository).values(as_of=as_of))


def save_facts(
    connection: Connection, facts: RepositoryFacts, extractor_version: int, content: str
) -> None:
    """Replaces all facts of one repository."""
    name = facts.name
    state = {"extractor_version": extractor_version, "as_of": facts.as_of, "content": content}
    # First, so that a second writer of this repository waits here.
    upsert(connection, RepositoryRow, [{"name": name, **state}])
    _delete_parts(connection, name)
    insert_all(connection, CommitRow, (_row(commit, repository=name) for commit in facts.commits))
    insert_all(connection, TagRow, (_row(release, repository=name) for release in facts.releases))
    for track_name in _TRACKS:
        track: Track = getattr(facts, track_name)
        place = {"repository": name, "track": track_name}
        insert_all(connection, OptionSpanRow, _span_rows(track, place))
        configs = (_row(config, number=n, **place) for n, config in enumerate(track.configs))
        insert_all(connection, ConfigSpanRow, configs)


def delete_facts(connection: Connection, repository: str) -> None:
    connection.execute(delete(RepositoryRow).filter_by(name=repository))
    _delete_parts(connection, repository)


def load_facts(connection: Connection, repository: str) -> RepositoryFacts | None:
    as_of = connection.scalar(select(RepositoryRow.as_of).filter_by(name=repository))
    if as_of is None:
        return None

    def rows(model: type[Base], columns: list[Any], order: str, **where: str) -> Any:
        query = select(*columns).filter_by(repository=repository, **where)
        return connection.execute(query.order_by(getattr(model, order))).all()

    facts = RepositoryFacts(repository, as_of)
    facts.commits = [
        GitCommit(*r) for r in rows(CommitRow, _columns(CommitRow, GitCommit), "position")
    ]
    for *values, pins in rows(TagRow, _columns(TagRow, ReleaseTag), "position"):
        facts.releases.append(ReleaseTag(*values, pins=tuple(pins)))  # type: ignore[misc]
    span_columns = [getattr(OptionSpanRow, name) for name in _SPAN_COLUMNS]
    config_columns = _columns(ConfigSpanRow, ConfigSpan)
    for name in _TRACKS:
        track: Track = getattr(facts, name)
        track.spans = [_span(*r) for r in rows(OptionSpanRow, span_columns, "number", track=name)]
        for path, line, syntax, *rest in rows(ConfigSpanRow, config_columns, "number", track=name):
            track.configs.append(ConfigSpan(path, line, Syntax(syntax), *rest))
    return facts


def missing_blobs(connection: Connection, repository: str) -> list[str]:
    """Those that git lacked when they were to be read."""
    query = select(OptionSpanRow.key).filter_by(repository=repository, kind=OptionKind.SKIPPED)
    return sorted({*connection.scalars(query)} - {""})


def cited_in_code(connection: Connection, repositories: Collection[str]) -> set[str]:
    query = select(OptionSpanRow.value).filter_by(track="history", kind=OptionKind.CITATION)
    return set(connection.scalars(query.where(OptionSpanRow.repository.in_(repositories))))


def messages_with_links(connection: Connection, repositories: Collection[str]) -> list[str]:
    """The commit messages that may cite a paper."""
    may_cite = CommitRow.message.icontains("xiv") | CommitRow.message.contains("/papers/")
    query = select(CommitRow.message).where(CommitRow.repository.in_(repositories), may_cite)
    return list(connection.scalars(query))


def _delete_parts(connection: Connection, repository: str) -> None:
    for model in (CommitRow, TagRow, OptionSpanRow, ConfigSpanRow):
        connection.execute(delete(model).filter_by(repository=repository))


def _columns(model: type[Base], record_type: Any) -> list[Any]:
    return [getattr(model, field.name) for field in fields(record_type)]


def _row(record: Any, **more: object) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__} | more


def _span_rows(track: Track, place: dict[str, str]) -> Iterator[dict[str, Any]]:
    for number, span in enumerate(track.spans):
        values = (span.path, span.first, span.first_line, span.line, span.end)
        option = (*span.option[:-1], " ".join(span.option.cited))
        row = zip(_SPAN_COLUMNS, (*values, span.cited_since or None, *option), strict=True)
        yield dict(row, number=number, **place)


def _span(*row: Any) -> Span:
    path, first, first_line, line, end, cited_since, kind, key, value, owner, *rest = row
    default, type_, note, cited = rest
    option = Option(_KINDS[kind], key, value, owner, default, type_, note, tuple(cited.split()))
    return Span(path, option, first, first_line, line, end, cited_since or {})
