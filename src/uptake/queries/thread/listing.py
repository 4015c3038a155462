"""Threads of interest: as flat rows, and those that name a method without proposing it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator

from pydantic import Field
from sqlalchemy import exists

from uptake.domain.frameworks import thread_url
from uptake.domain.threads import ThreadFinding
from uptake.domain.vocabulary import Outcome, Status, ThreadKind
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.proposals import same_thread
from uptake.store.findings.threads import load_findings
from uptake.store.records import as_record
from uptake.store.tables.findings import ImplementationRow
from uptake.store.tables.threads import ThreadFindingRow, ThreadMethodRow


class ListedThread(Record):
    repository: str
    number: int
    kind: ThreadKind
    methods: list[str] = Field(description="Those that a proposal asks for, or else all it names.")
    arxiv_ids: list[str]
    outcome: Outcome
    failures: list[str]
    mentions: list[str] = Field(description="The other methods that a proposal names.")
    framework: str
    is_pull: bool
    title: str
    created_at: dt.datetime
    maintainer_answered: bool
    deciding_url: str | None
    bugs_in: list[str] = Field(description="The methods whose code it reports as wrong.")


class ThreadLink(Record):
    framework: str
    repository: str
    number: int
    url: str
    title: str
    opened: dt.date
    outcome: Outcome
    deciding_url: str | None

    @classmethod
    def of(cls, thread: ThreadFinding) -> "ThreadLink":
        return cls(
            framework=thread.framework,
            repository=thread.repository,
            number=thread.number,
            url=thread_url(thread.repository, thread.number),
            title=thread.title,
            opened=thread.created_at.date(),
            outcome=thread.outcome,
            deciding_url=thread.deciding_url,
        )


def every_thread(snapshot: Snapshot) -> Iterator[ListedThread]:
    for thread in load_findings(snapshot.connection):
        yield ListedThread.model_validate(thread, from_attributes=True)


def mentioning(snapshot: Snapshot, slug: str, framework: str) -> list[ThreadLink]:
    """The newest first. Empty where the framework has the method, as its users name it daily."""
    return snapshot.remember(_load_mentions).get((slug, framework), [])


def _load_mentions(snapshot: Snapshot) -> dict[tuple[str, str], list[ThreadLink]]:
    thread, named, link = map(columns, (ThreadFindingRow, ThreadMethodRow, ImplementationRow))
    implemented = exists().where(
        link.method == named.method,
        link.framework == thread.framework,
        link.status != Status.REMOVED,
    )
    query = (
        rows_of(ThreadFindingRow)
        .add_columns(named.method)
        .join(ThreadMethodRow.__table__, same_thread(named, thread))
        .where(~named.proposed, ~implemented)
        .order_by(thread.created_at.desc(), thread.number.desc())
    )
    found = defaultdict(list)
    for row in snapshot.connection.execute(query):
        found[row.method, row.framework].append(ThreadLink.of(as_record(ThreadFinding, row)))
    return dict(found)
