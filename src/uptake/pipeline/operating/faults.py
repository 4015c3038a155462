"""Say in one line what went wrong, and record it where /status shows it."""

import errno
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy.exc import DBAPIError, OperationalError

from uptake.domain.errors import SourceError, UptakeError
from uptake.pipeline.instance import Instance
from uptake.store.database import describe
from uptake.store.operating.source_states import record_failure
from uptake.store.operating.write_guards import unguarded

_MAX_CHARACTERS = 1000
_REPEAT_AFTER_SECONDS = 3600
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SyncFailure:
    """`is_wait` marks a rate limit: the sync is unfinished, but nothing is wrong."""

    message: str
    repository: str | None = None
    is_wait: bool = False

    def __str__(self) -> str:
        return f"{self.repository}: {self.message}" if self.repository else self.message


def stops_everything(error: BaseException) -> bool:
    """With a full disk or no database, the next source would fare no better."""
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_full or isinstance(error, OperationalError)


def one_line(instance: Instance, error: BaseException) -> str:
    if isinstance(error, DBAPIError):
        reason = str(error.orig).partition("\n")[0]
        text = f"Cannot use {describe(instance.engine.url)}: {reason}"
    elif isinstance(error, UptakeError | OSError):
        text = str(error)
    else:
        # The queue wraps the driver's error in one that says nothing.
        cause = error.__cause__ or error
        text = f"{type(cause).__name__}: {cause}"
    return " ".join(text.replace("\0", "").split())[:_MAX_CHARACTERS]


@contextmanager
def recording_failure(
    instance: Instance, source: str, scopes: Sequence[str] = ("",)
) -> Iterator[None]:
    """Records any error that leaves the block, if the database still takes it."""
    try:
        yield
    except Exception as error:
        with suppress(DBAPIError, UptakeError), unguarded(), instance.engine.begin() as connection:
            for scope in scopes:
                record_failure(connection, source, one_line(instance, error), scope)
        raise


@contextmanager
def noting_failure(
    instance: Instance, failures: list[SyncFailure], source: str, repository: str
) -> Iterator[None]:
    """Records a repository's failure and adds it to `failures`, so that the others can finish."""
    try:
        yield
    except SourceError as error:
        failures.append(SyncFailure(str(error), repository))
        with instance.engine.begin() as connection:
            record_failure(connection, source, str(error), repository)


class ErrorLog:
    """Logs the errors of a loop that must go on, without repeating itself."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._last, self._said_at = "", 0.0

    def log(self, error: BaseException) -> None:
        line = one_line(self._instance, error)
        if line != self._last or time.monotonic() - self._said_at > _REPEAT_AFTER_SECONDS:
            self._last, self._said_at = line, time.monotonic()
            _log.error("%s", line)

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.log(error)
