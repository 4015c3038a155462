"""Join what a thread's opening post says with what followed, into a finding."""

from collections.abc import Sequence
from dataclasses import dataclass

from uptake.domain.threads import Comment, Thread, ThreadFinding
from uptake.domain.vocabulary import Outcome, ThreadKind
from uptake.threads import reports
from uptake.threads.outcomes import outcome_of
from uptake.threads.people import Maintainers, is_automated
from uptake.threads.prose import prose


@dataclass(frozen=True, slots=True)
class ThreadReading:
    """What a thread's title and opening post say."""

    framework: str
    kind: ThreadKind
    methods: tuple[str, ...]
    mentions: tuple[str, ...]
    arxiv_ids: tuple[str, ...]
    bugs_in: tuple[str, ...]

    @classmethod
    def of(cls, found: ThreadFinding) -> "ThreadReading":
        named = found.methods, found.mentions, found.arxiv_ids, found.bugs_in
        return cls(found.framework, found.post_kind, *named)


def conclude(
    thread: Thread,
    reading: ThreadReading,
    comments: Sequence[Comment],
    maintainers: Maintainers,
    *,
    merged_in_git: bool,
    all_comments_read: bool,
) -> ThreadFinding:
    kind = reading.kind
    failures: list[str] = []
    told_later = kind == ThreadKind.OTHER and reports.may_be_told_later(thread)
    if kind == ThreadKind.FAILURE_REPORT or told_later:
        own = (comment for comment in comments if comment.author == thread.author)
        follow_ups = (prose(comment.body) for comment in own if not is_automated(comment))
        failures = reports.reported_failures(thread.title, prose(thread.body), follow_ups)
        kind = ThreadKind.FAILURE_REPORT if failures else kind
    verdict = outcome_of(
        thread,
        comments,
        maintainers,
        merged_in_git=merged_in_git,
        all_comments_read=all_comments_read,
    )
    comment = verdict.comment
    decided_at = comment.created_at if comment else thread.merged_at or thread.closed_at
    if verdict.outcome is Outcome.CLOSED_OTHER:
        decided_at = thread.closed_at or decided_at
    return ThreadFinding(
        repository=thread.repository,
        number=thread.number,
        framework=reading.framework,
        is_pull=thread.is_pull,
        title=thread.title,
        kind=kind,
        outcome=verdict.outcome,
        created_at=thread.created_at,
        updated_at=thread.updated_at,
        closed_at=thread.closed_at,
        decided_at=decided_at,
        deciding_url=comment.url if comment else None,
        maintainer_answered=verdict.maintainer_answered,
        methods=reading.methods,
        mentions=reading.mentions,
        arxiv_ids=reading.arxiv_ids,
        failures=tuple(failures),
        bugs_in=reading.bugs_in,
        post_kind=reading.kind,
        merged_in_git=merged_in_git,
        all_comments_read=all_comments_read,
    )
