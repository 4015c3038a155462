"""How far each source has come, until it has been read once."""

from collections.abc import Collection, Iterator, Sequence

from pydantic import Field, JsonValue

from uptake.domain.sources import PER_FRAMEWORK, SOURCES
from uptake.domain.thread_cursor import ThreadCursor
from uptake.queries.base import Record


class SourceProgress(Record):
    source: str
    done: int = Field(description="Repositories that were read, or 0 of 1 for arXiv.")
    total: int


def unfinished_sources(
    succeeded: Collection[tuple[str, str]], repositories: Sequence[str], on_github: Sequence[str]
) -> Iterator[SourceProgress]:
    """`succeeded` has sources with their scopes."""
    for source in SOURCES:
        scopes = on_github if source == "threads" else repositories
        scopes = scopes if source in PER_FRAMEWORK else [""]
        done = sum((source, scope) in succeeded for scope in scopes)
        if done < len(scopes):
            yield SourceProgress(source=source, done=done, total=len(scopes))


def progress_words(source: str, cursor: dict[str, JsonValue], has_succeeded: bool) -> str | None:
    if source == "threads":
        threads = ThreadCursor.model_validate(cursor)
        waiting = "It goes on when GitHub's rate limit ends." * threads.is_waiting
        return " ".join(filter(None, (threads.progress, waiting))) or None
    if has_succeeded:
        return None
    if source == "code" and cursor.get("fetched"):
        return "Fetched, and not yet read."
    if source == "papers" and (day := cursor.get("from")):
        return f"Reading the records that changed from {day} on."
    return None
