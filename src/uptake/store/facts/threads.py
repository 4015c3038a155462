"""Save and load threads and their comments, and note which of them await an analysis."""

import datetime as dt
import hashlib
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import fields

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from uptake.domain.threads import Channel, Comment, Thread, ThreadChanges
from uptake.store.rows import as_row, batches, upsert
from uptake.store.tables.threads import CommentRow, ThreadChangeRow, ThreadRevisionRow, ThreadRow

_EVERY_THREAD = 0
_THREADS = select(*(getattr(ThreadRow, field.name) for field in fields(Thread)))
_COMMENTS = select(*(getattr(CommentRow, field.name) for field in fields(Comment)))


def save(connection: Connection, repository: str, records: Sequence[Thread | Comment]) -> None:
    """Save a page of records. Reading again what we have leaves the revision as it is."""
    threads = {record.number: record for record in records if isinstance(record, Thread)}
    comments = {
        (record.channel, record.id): record for record in records if isinstance(record, Comment)
    }
    stored: set[Thread | Comment] = {
        *_threads(connection, repository, ThreadRow.number.in_(threads)),
        *_comments(
            connection,
            repository,
            CommentRow.channel.in_({channel for channel, _ in comments}),
            CommentRow.id.in_([comment_id for _, comment_id in comments]),
        ),
    }
    listed = {"listed_at": dt.datetime.now(dt.UTC)}
    upsert(connection, ThreadRow, [as_row(thread) | listed for thread in threads.values()])
    upsert(connection, CommentRow, [as_row(comment) | listed for comment in comments.values()])
    if changed := {record.number for record in stored.symmetric_difference(records)}:
        old_posts = {_post(record) for record in stored if isinstance(record, Thread)}
        posts = [number for number, thread in threads.items() if _post(thread) not in old_posts]
        mark_changed(connection, repository, changed, posts)


def _post(thread: Thread) -> tuple[object, ...]:
    """All that decides what a thread is about."""
    said = thread.title, thread.body, thread.labels
    return thread.number, thread.is_pull, thread.created_at, thread.by_bot, *said


def mark_changed(
    connection: Connection,
    repository: str,
    numbers: Iterable[int] = (_EVERY_THREAD,),
    posts: Collection[int] = (),
) -> None:
    """Have the next analysis judge these threads, and read the opening `posts` among them."""
    row = {"repository": repository, "revision": uuid.uuid4().hex}
    upsert(connection, ThreadRevisionRow, [row])
    changes = (row | {"number": number, "is_post": number in posts} for number in numbers)
    upsert(connection, ThreadChangeRow, changes)


def load_changes(connection: Connection, repository: str) -> ThreadChanges:
    rows = connection.execute(select(ThreadChangeRow).filter_by(repository=repository)).all()
    numbers = frozenset(row.number for row in rows)
    return ThreadChanges(
        numbers,
        posts=frozenset(row.number for row in rows if row.is_post),
        is_everything=_EVERY_THREAD in numbers,
        revisions=frozenset(row.revision for row in rows),
    )


def mark_judged(connection: Connection, repository: str, revisions: Iterable[str]) -> None:
    """What a sync wrote during the analysis has another revision, and so still awaits one."""
    for batch in batches(revisions):
        judged = delete(ThreadChangeRow).filter_by(repository=repository)
        connection.execute(judged.where(ThreadChangeRow.revision.in_(batch)))


def threads_revision(connection: Connection) -> str:
    """A value that changes whenever thread facts do."""
    revisions = sorted(connection.scalars(select(ThreadRevisionRow.revision)))
    return hashlib.sha256("".join(revisions).encode()).hexdigest()[:16]


def forget(connection: Connection, repository: str, unlisted_since: dt.datetime | None) -> None:
    """Drop what no list has held since a time; with no time, all of the repository."""
    deleted: set[int] = set()
    for model in (ThreadRow, CommentRow):
        statement = delete(model).filter_by(repository=repository)
        if unlisted_since:
            statement = statement.where(model.listed_at < unlisted_since)
        if unlisted_since and model is CommentRow:
            statement = statement.where(CommentRow.channel != Channel.REVIEW)
        deleted.update(connection.scalars(statement.returning(model.number)))
    if deleted:
        mark_changed(connection, repository, deleted)


def forget_thread(connection: Connection, repository: str, number: int) -> None:
    for model in (ThreadRow, CommentRow):
        connection.execute(delete(model).filter_by(repository=repository, number=number))
    mark_changed(connection, repository, [number])


def stored_numbers(connection: Connection, repository: str, among: Collection[int]) -> set[int]:
    query = select(ThreadRow.number).filter_by(repository=repository)
    return set(connection.scalars(query.where(ThreadRow.number.in_(among))))


def open_threads(
    connection: Connection, repository: str, unlisted_since: dt.datetime | None = None
) -> list[Thread]:
    unlisted = [ThreadRow.listed_at < unlisted_since] if unlisted_since else []
    return _threads(connection, repository, ThreadRow.is_open, *unlisted)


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


def thread_batches(
    connection: Connection, repository: str, numbers: Iterable[int] | None = None
) -> Iterator[list[Thread]]:
    """These threads, or else all, few enough at a time to hold their texts in memory."""
    if numbers is None:
        numbers = connection.scalars(select(ThreadRow.number).filter_by(repository=repository))
    for batch in batches(sorted(numbers), 500):
        yield _threads(connection, repository, ThreadRow.number.in_(batch))


def comments_by_thread(
    connection: Connection, repository: str, numbers: Collection[int]
) -> dict[int, list[Comment]]:
    """Each thread's comments, oldest first."""
    found = _comments(connection, repository, CommentRow.number.in_(numbers))
    by_thread = defaultdict(list)
    for comment in sorted(found, key=lambda comment: (comment.created_at, comment.id)):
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


def _threads(connection: Connection, repository: str, *where: ColumnElement[bool]) -> list[Thread]:
    rows = connection.execute(_THREADS.where(ThreadRow.repository == repository, *where))
    return [Thread(**{**row, "labels": tuple(row["labels"])}) for row in rows.mappings()]


def _comments(
    connection: Connection, repository: str, *where: ColumnElement[bool]
) -> list[Comment]:
    rows = connection.execute(_COMMENTS.where(CommentRow.repository == repository, *where))
    return [Comment(name, Channel(channel), *rest) for name, channel, *rest in rows]
