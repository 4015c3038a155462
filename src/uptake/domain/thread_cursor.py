"""How far a repository's threads have been read."""

import datetime as dt
from enum import StrEnum

from pydantic import BaseModel, Field


class ReadingStep(StrEnum):
    """The steps of one round of reading, the most needed first."""

    LOOK_UP = "look_up"
    OPEN_THREADS = "open_threads"
    OPEN_PROPOSALS = "open_proposals"
    THREADS = "threads"
    GONE_THREADS = "gone_threads"
    COMMENTS = "comments"
    REVIEW_COMMENTS = "review_comments"
    SINGLE_THREADS = "single_threads"
    REVIEWS = "reviews"


_SO_FAR = {
    ReadingStep.REVIEW_COMMENTS: "All threads and comments are read, but not all reviews.",
    ReadingStep.THREADS: "All threads are read, but not all comments.",
}


class ThreadCursor(BaseModel):
    """Stored as JSON, with each page of records. `poll` and `relist` hold a position by list."""

    id: int | None = None
    present_name: str | None = None
    # The round under way, and when it reached the end of the threads.
    done: list[ReadingStep] = Field(default_factory=list)
    threads_read_at: dt.datetime | None = None
    has_finished_once: bool = False
    # For GitHub's rate limit to end.
    is_waiting: bool = False
    poll: dict[str, dict[str, str | None]] = Field(default_factory=dict)

    # When the last whole listing began, and when the one under way did.
    open_listed_at: dt.datetime | None = None
    open_began: dt.datetime | None = None
    open_next_url: str | None = None
    listed_at: dt.datetime | None = None
    relist_began: dt.datetime | None = None
    relist: dict[str, dict[str, str | None]] = Field(default_factory=dict)

    # Comments are whole for threads last updated by this time, or by their own in `read_singly`.
    complete_through: dt.datetime | None = None
    read_singly: dict[int, dt.datetime] = Field(default_factory=dict)
    has_comment_list: bool = True
    # Issues that came with comments older than our place in the list.
    transferred_in: list[int] = Field(default_factory=list)
    # Threads that GitHub could not serve, and when.
    set_aside: dict[int, dt.datetime] = Field(default_factory=dict)

    def has_all_comments(self, number: int, updated_at: dt.datetime) -> bool:
        if number in self.transferred_in or number in self.set_aside:
            return False
        times = self.complete_through, self.read_singly.get(number)
        return any(time and updated_at <= time for time in times)

    @property
    def progress(self) -> str | None:
        """What has arrived and what has not, until everything has been read once."""
        if self.has_finished_once or self.complete_through:
            return None
        for step, words in _SO_FAR.items():
            if step in self.done:
                return words
        if self.open_listed_at:
            return "Open threads are read, but not all closed ones or comments."
        return "Only some threads are read." if self.open_next_url or self.poll else None
