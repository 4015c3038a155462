"""Say in one line what went wrong, and record it where /status shows it."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy.exc import DBAPIError, OperationalError

from uptake.domain.errors import UptakeError
from uptake.pipeline.instance import Instance
from uptake.store.database import describe
from uptake.store.source_states import record_failure

_MAX_CHARACTERS = 1000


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
        text = f"{type(error).__name__}: {error}"
    return " ".join(text.replace("\0", "").split())[:_MAX_CHARACTERS]


@contextmanager
def recording_failure(
    instance: Instance, source: str, scopes: Sequence[str] = ("",)
) -> Iterator[None]:
    """Records any error that leaves the block, if the database still takes it."""
    try:
        yield
    except Exception as error:
        with suppress(DBAPIError, UptakeError), instance.engine.begin() as connection:
            for scope in scopes:
                record_failure(connection, source, one_line(instance, error), scope)
        raise
