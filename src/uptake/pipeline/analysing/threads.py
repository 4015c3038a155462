"""Judge the threads that changed, or all of a repository's when what they are judged by did.

They are read a batch at a time: their texts are too many to hold at once.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection

from uptake.domain.digests import digest_of
from uptake.domain.frameworks import Framework
from uptake.domain.thread_cursor import ThreadCursor
from uptake.domain.threads import FixLink, JudgedThreads, Thread, ThreadFinding
from uptake.domain.vocabulary import ThreadKind
from uptake.pipeline.threads.copy import load_thread_cursor
from uptake.store.facts import threads as facts
from uptake.store.findings import threads as stored
from uptake.threads.conclusion import ThreadReading, conclude
from uptake.threads.fix_links import fixed_by_pull, fixes_named_in
from uptake.threads.judge import ThreadJudge
from uptake.threads.people import Maintainers


@dataclass(frozen=True, slots=True)
class _Repository:
    """`merged` is what git says."""

    name: str
    framework: Framework
    maintainers: Maintainers
    merged: frozenset[int]
    cursor: ThreadCursor


def judge_threads(
    connection: Connection, judge: ThreadJudge, merged_pull_requests: Mapping[str, Collection[int]]
) -> list[JudgedThreads]:
    """One entry for each tracked repository with threads, even if none of them changed."""
    with_threads, bases = facts.repositories_with_threads(connection), stored.load_bases(connection)
    owners = {name: owner for owner in judge.frameworks for name in owner.repositories}
    judged = []
    for name in sorted(with_threads & owners.keys()):
        # Read before the threads, so that what a sync writes meanwhile is judged next time.
        changes = facts.load_changes(connection, name)
        first_merges = facts.first_merges(connection, owners[name].repositories)
        cursor = load_thread_cursor(connection, name)
        merged = frozenset(merged_pull_requests.get(name, ()))
        repository = _Repository(name, owners[name], Maintainers(first_merges), merged, cursor)
        basis = digest_of(judge.digest, sorted(first_merges.items()))
        numbers = None
        if basis == bases.get(name) and not changes.is_everything:
            numbers = changes.numbers.union(_on_other_grounds(connection, repository))
        findings, links = _judge(connection, judge, repository, numbers, changes.posts)
        judged.append(
            JudgedThreads(name, basis, numbers, changes.revisions, tuple(findings), tuple(links))
        )
    return judged


def proposals_after(connection: Connection, judged: list[JudgedThreads]) -> list[ThreadFinding]:
    """Every proposal that there will be once `judged` is saved."""
    partly = {part.repository: part.numbers for part in judged if part.numbers is not None}
    kept = [
        proposal
        for proposal in stored.load_findings(connection, kind=ThreadKind.PROPOSAL)
        if proposal.repository in partly and proposal.number not in partly[proposal.repository]
    ]
    new = [found for part in judged for found in part.findings if found.kind is ThreadKind.PROPOSAL]
    return sorted(kept + new, key=lambda proposal: (proposal.repository, proposal.number))


def _on_other_grounds(connection: Connection, repository: _Repository) -> Iterator[int]:
    """Unchanged threads that git now shows merged, or whose comments are now known to be whole."""
    for grounds in stored.load_grounds(connection, repository.name):
        is_merged = grounds.is_pull and grounds.number in repository.merged
        is_read = repository.cursor.has_all_comments(grounds.number, grounds.updated_at)
        if (is_merged, is_read) != (grounds.merged_in_git, grounds.all_comments_read):
            yield grounds.number


def _judge(
    connection: Connection,
    judge: ThreadJudge,
    repository: _Repository,
    numbers: Collection[int] | None,
    new_posts: Collection[int],
) -> tuple[list[ThreadFinding], list[FixLink]]:
    findings, links = [], []
    for threads in facts.thread_batches(connection, repository.name, numbers):
        # An unchanged post keeps its reading, which spares building the index of names.
        same = set() if numbers is None else {t.number for t in threads}.difference(new_posts)
        previous = stored.findings_by_number(connection, repository.name, same) if same else {}
        readings: dict[Thread, ThreadReading] = {}
        for thread in threads:
            links += fixed_by_pull(thread)
            if thread.number in previous:
                readings[thread] = ThreadReading.of(previous[thread.number])
            elif thread.number not in same and (read := judge.read(repository.framework, thread)):
                readings[thread] = read
        of_interest = [thread.number for thread in readings]
        comments = facts.comments_by_thread(connection, repository.name, of_interest)
        for thread, reading in readings.items():
            said = comments.get(thread.number, [])
            finding = conclude(
                thread,
                reading,
                said,
                repository.maintainers,
                merged_in_git=thread.is_pull and thread.number in repository.merged,
                all_comments_read=repository.cursor.has_all_comments(
                    thread.number, thread.updated_at
                ),
            )
            findings.append(finding)
            links += fixes_named_in(thread, said) if reading.bugs_in else []
    return findings, links
