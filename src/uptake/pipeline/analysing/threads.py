"""Judge the stored threads, a batch at a time: their texts are too many to hold at once."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection

from uptake.domain.findings import Implementation, Method
from uptake.domain.frameworks import Framework
from uptake.domain.papers import PaperProfile
from uptake.domain.threads import ThreadFinding
from uptake.pipeline.threads.sync import SOURCE
from uptake.store.facts import threads as store
from uptake.store.operating import source_states
from uptake.threads.judge import ThreadJudge
from uptake.threads.people import Maintainers


def judge_threads(
    connection: Connection,
    frameworks: Sequence[Framework],
    methods: Sequence[Method],
    profiles: Sequence[PaperProfile],
    implementations: Sequence[Implementation],
    merged_pull_requests: Mapping[str, Collection[int]],
) -> list[ThreadFinding]:
    """`merged_pull_requests` is what git says of each repository."""
    stored = store.repositories_with_threads(connection)
    read = {name: each for each in frameworks for name in each.repositories if name in stored}
    findings: list[ThreadFinding] = []
    if read:
        judge = ThreadJudge(methods, profiles, implementations, frameworks)
        for repository, framework in read.items():
            merged = frozenset(merged_pull_requests.get(repository, ()))
            findings += _judge_repository(connection, judge, framework, repository, merged)
    return findings


def _judge_repository(
    connection: Connection,
    judge: ThreadJudge,
    framework: Framework,
    repository: str,
    merged: Collection[int],
) -> list[ThreadFinding]:
    maintainers = Maintainers(store.first_merges(connection, framework.repositories))
    through = source_states.load_cursor(connection, SOURCE, repository).get("complete_through")
    findings = []
    for threads in store.thread_batches(connection, repository):
        readings = [found for each in threads if (found := judge.read(framework, each))]
        numbers = [reading.thread.number for reading in readings]
        comments = store.comments_by_thread(connection, repository, numbers)
        findings += [
            judge.conclude(
                reading,
                comments.get(reading.thread.number, []),
                maintainers,
                merged_in_git=reading.thread.number in merged,
                all_comments_read=reading.thread.updated_at.isoformat() <= (through or ""),
            )
            for reading in readings
        ]
    return findings
