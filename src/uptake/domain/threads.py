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
    `deciding_url` and `decided_at` are those of the comment or event behind the outcome.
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
