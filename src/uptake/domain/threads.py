"""Issues and pull requests: what GitHub says of them, and what we conclude."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum

from uptake.domain.frameworks import thread_url
from uptake.domain.vocabulary import Outcome, ThreadKind


@dataclass(frozen=True, slots=True)
class Thread:
    """An issue or a pull request. `author` is None where the account was deleted."""

    repository: str
    number: int
    is_pull: bool
    title: str
    body: str
    created_at: dt.datetime
    updated_at: dt.datetime
    author: str | None = None
    by_bot: bool = False
    is_open: bool = True
    state_reason: str | None = None
    labels: tuple[str, ...] = ()
    closed_at: dt.datetime | None = None
    closed_by: str | None = None
    merged_at: dt.datetime | None = None


class Channel(StrEnum):
    """Where in a thread a comment was made. Each has its own ids."""

    CONVERSATION = "conversation"
    INLINE = "inline"
    REVIEW = "review"


_ANCHORS = {
    Channel.CONVERSATION: "issuecomment-",
    Channel.INLINE: "discussion_r",
    Channel.REVIEW: "pullrequestreview-",
}


@dataclass(frozen=True, slots=True)
class Comment:
    """`association` is GitHub's `author_association`, which hides private members."""

    repository: str
    channel: Channel
    id: int
    number: int
    body: str
    created_at: dt.datetime
    updated_at: dt.datetime
    author: str | None = None
    by_bot: bool = False
    association: str = "NONE"

    @property
    def url(self) -> str:
        page = thread_url(self.repository, self.number)
        if self.channel != Channel.CONVERSATION:
            page = f"https://github.com/{self.repository}/pull/{self.number}"
        return f"{page}#{_ANCHORS[self.channel]}{self.id}"


@dataclass(frozen=True, slots=True)
class ThreadFinding:
    """A thread of interest.

    A proposal's `methods` are those that it asks for or adds, and its `mentions` are the rest
    that it names, such as baselines. Any other kind has all that it names in `methods`.
    `bugs_in` are the methods whose code it says is wrong. `deciding_url` and `decided_at` are
    those of the comment or event behind the outcome.

    The last three fields let a later analysis keep the finding: the kind that the opening post
    alone gave, and what else the outcome rested on.
    """

    repository: str
    number: int
    framework: str
    is_pull: bool
    title: str
    kind: ThreadKind
    outcome: Outcome
    created_at: dt.datetime
    updated_at: dt.datetime
    closed_at: dt.datetime | None
    decided_at: dt.datetime | None
    deciding_url: str | None
    maintainer_answered: bool
    methods: tuple[str, ...]
    mentions: tuple[str, ...]
    arxiv_ids: tuple[str, ...]
    failures: tuple[str, ...]
    bugs_in: tuple[str, ...] = ()
    post_kind: ThreadKind = ThreadKind.OTHER
    merged_in_git: bool = False
    all_comments_read: bool = False

    @property
    def is_open(self) -> bool:
        if self.outcome is Outcome.UNKNOWN:
            return self.closed_at is None
        return self.outcome in (Outcome.OPEN_ANSWERED, Outcome.OPEN_UNANSWERED)


@dataclass(frozen=True, slots=True)
class FixLink:
    """The thread `number` says that the pull request `pull` fixes `report`. It is one of them."""

    repository: str
    number: int
    report: int
    pull: int


@dataclass(frozen=True, slots=True)
class ThreadChanges:
    """What syncs have changed in a repository since its threads were judged.

    `posts` are those of `numbers` that are new, or whose title, text or labels changed.
    `revisions` name the writes behind these changes.
    """

    numbers: frozenset[int]
    posts: frozenset[int]
    is_everything: bool
    revisions: frozenset[str]


@dataclass(frozen=True, slots=True)
class JudgedThreads:
    """What an analysis judged of a repository. With no `numbers`, that was all of it.

    `basis` is a digest of what they were judged by.
    """

    repository: str
    basis: str
    numbers: frozenset[int] | None
    revisions: frozenset[str]
    findings: tuple[ThreadFinding, ...]
    links: tuple[FixLink, ...]
