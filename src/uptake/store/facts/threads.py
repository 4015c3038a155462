"""Save and load threads, their comments and the findings on them."""

import datetime as dt
import hashlib
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from uptake.domain.threads import Channel, Comment, Thread, ThreadFinding
from uptake.domain.vocabulary import ThreadKind
from uptake.store.rows import as_row, batches, replace_all, upsert
from uptake.store.tables.threads import (
    CommentRow,
    ThreadFailureRow,
    ThreadFindingRow,
    ThreadMethodRow,
    ThreadRevisionRow,
    ThreadRow,
)

EXPORT_FIELDS = (
    *("repository", "number", "kind", "methods", "arxiv_ids", "outcome", "failures", "mentions"),
    *("framework", "is_pull", "title", "created_at", "maintainer_answered", "deciding_url"),
)
_THREADS = select(*(getattr(ThreadRow, field.name) for field in fields(Thread)))
_COMMENTS = select(*(getattr(CommentRow, field.name) for field in fields(Comment)))


def save(connection: Connection, repository: str, records: Sequence[Thread | Comment]) -> None:
    """Save a page of records. Reading again what we have leaves the revision as it is."""
    threads = {each.number: each for each in records if isinstance(each, Thread)}
    comments = {(each.channel, each.id): each for each in records if isinstance(each, Comment)}
    stored = {
        *_threads(connection, repository, ThreadRow.number.in_(threads)),
        *_comments(
            connection,
            repository,
            CommentRow.channel.in_({channel for channel, _ in comments}),
            CommentRow.id.in_([comment_id for _, comment_id in comments]),
        ),
    }
    listed = {"listed_at": dt.datetime.now(dt.UTC)}
    upsert(connection, ThreadRow, [as_row(each) | listed for each in threads.values()])
    upsert(connection, CommentRow, [as_row(each) | listed for each in comments.values()])
    if not stored.issuperset(records):
        mark_changed(connection, repository)


def mark_changed(connection: Connection, repository: str) -> None:
    row = {"repository": repository, "revision": uuid.uuid4().hex}
    upsert(connection, ThreadRevisionRow, [row])


def threads_revision(connection: Connection) -> str:
    """A value that changes whenever thread facts do."""
    revisions = sorted(connection.scalars(select(ThreadRevisionRow.revision)))
    return hashlib.sha256("".join(revisions).encode()).hexdigest()[:16]


def forget(connection: Connection, repository: str, unlisted_since: dt.datetime | None) -> None:
    """Drop what no list has held since a time; with no time, all of the repository."""
    deleted = 0
    for model in (ThreadRow, CommentRow):
        statement = delete(model).filter_by(repository=repository)
        if unlisted_since:
            statement = statement.where(model.listed_at < unlisted_since)
        if unlisted_since and model is CommentRow:
            statement = statement.where(CommentRow.channel != Channel.REVIEW)
        deleted += connection.execute(statement).rowcount
    if deleted:
        mark_changed(connection, repository)


def count_threads(
    connection: Connection, repository: str, listed_since: dt.datetime | None = None
) -> int:
    query = select(func.count()).where(ThreadRow.repository == repository)
    if listed_since:
        query = query.where(ThreadRow.listed_at >= listed_since)
    return connection.scalar(query) or 0


def count_comments(connection: Connection, repository: str) -> int:
    return connection.scalar(select(func.count()).where(CommentRow.repository == repository)) or 0


def newest_update(connection: Connection, repository: str) -> dt.datetime | None:
    query = select(func.max(ThreadRow.updated_at)).where(ThreadRow.repository == repository)
    return connection.scalar(query)


def pulls_with_unread_reviews(connection: Connection, repository: str) -> list[Thread]:
    """Unmerged pull requests that changed since their reviews were read or passed over."""
    read_for = ThreadRow.reviews_read_for
    changed = or_(read_for.is_(None), read_for < ThreadRow.updated_at)
    unmerged = ThreadRow.is_pull & ThreadRow.merged_at.is_(None)
    return _threads(connection, repository, unmerged, changed)


def mark_reviews_read(connection: Connection, repository: str, numbers: Iterable[int]) -> None:
    for batch in batches(numbers):
        chosen = update(ThreadRow).filter_by(repository=repository)
        chosen = chosen.where(ThreadRow.number.in_(batch))
        connection.execute(chosen.values(reviews_read_for=ThreadRow.updated_at))


def repositories_with_threads(connection: Connection) -> set[str]:
    return set(connection.scalars(select(ThreadRevisionRow.repository)))


def thread_batches(connection: Connection, repository: str) -> Iterator[list[Thread]]:
    """All of a repository's threads, few enough at a time to hold their texts in memory."""
    query = select(ThreadRow.number).filter_by(repository=repository).order_by(ThreadRow.number)
    for numbers in batches(connection.scalars(query).all(), 500):
        yield _threads(connection, repository, ThreadRow.number.between(numbers[0], numbers[-1]))


def comments_by_thread(
    connection: Connection, repository: str, numbers: Collection[int]
) -> dict[int, list[Comment]]:
    """Each thread's comments, oldest first."""
    found = _comments(connection, repository, CommentRow.number.in_(numbers))
    by_thread = defaultdict(list)
    for comment in sorted(found, key=lambda each: (each.created_at, each.id)):
        by_thread[comment.number].append(comment)
    return by_thread


def first_merges(connection: Connection, repositories: Collection[str]) -> dict[str, dt.datetime]:
    """When each person first merged a pull request in any of the repositories."""
    query = (
        select(ThreadRow.closed_by, func.min(ThreadRow.merged_at))
        .where(ThreadRow.repository.in_(repositories), ThreadRow.merged_at.is_not(None))
        .group_by(ThreadRow.closed_by)
    )
    return {login: first for login, first in connection.execute(query) if login and first}


def replace_findings(connection: Connection, findings: Sequence[ThreadFinding]) -> None:
    methods, failures = [], []
    for each in findings:
        key = {"repository": each.repository, "number": each.number}
        proposal = each.kind == ThreadKind.PROPOSAL
        methods += [key | {"method": slug, "proposed": proposal} for slug in each.methods]
        methods += [key | {"method": slug, "proposed": False} for slug in each.mentions]
        failures += [key | {"failure": slug} for slug in each.failures]
    names = [field.name for field in fields(ThreadFinding)]
    rows = ({name: getattr(each, name) for name in names} for each in findings)
    replace_all(connection, ThreadFindingRow, rows)
    replace_all(connection, ThreadMethodRow, methods)
    replace_all(connection, ThreadFailureRow, failures)


def export(connection: Connection) -> Iterator[dict[str, Any]]:
    """The `threads` records, with `EXPORT_FIELDS` as plain JSON values."""
    query = select(*(getattr(ThreadFindingRow, name) for name in EXPORT_FIELDS))
    query = query.order_by(ThreadFindingRow.repository, ThreadFindingRow.number)
    for row in connection.execute(query).mappings():
        yield {**row, "created_at": row["created_at"].isoformat()}


def _threads(connection: Connection, repository: str, *where: ColumnElement[bool]) -> list[Thread]:
    rows = connection.execute(_THREADS.where(ThreadRow.repository == repository, *where))
    return [Thread(**{**row, "labels": tuple(row["labels"])}) for row in rows.mappings()]


def _comments(
    connection: Connection, repository: str, *where: ColumnElement[bool]
) -> list[Comment]:
    rows = connection.execute(_COMMENTS.where(CommentRow.repository == repository, *where))
    return [Comment(name, Channel(channel), *rest) for name, channel, *rest in rows]
