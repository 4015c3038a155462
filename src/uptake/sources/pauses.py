"""What the clients share to stay away from a service for as long as it asks."""

import datetime as dt
from email.utils import parsedate_to_datetime
from typing import Protocol

from uptake.domain.errors import SourceError

# A longer wait ends the sync, which a later one resumes.
LONGEST_WAIT_SECONDS = 300.0


class Pause(Protocol):
    """A time in which no process asks a service anything."""

    def begin(self, seconds: float) -> dt.datetime:
        """Returns when it ends."""

    def ends_at(self) -> dt.datetime | None:
        """None where the service may be asked."""


class Paused(SourceError):
    """The service is not to be asked for a time that it has named."""


def until(end: dt.datetime) -> str:
    """Rounded up, so that a sync at the time that it names gets through."""
    return f"until {end + dt.timedelta(minutes=1):%Y-%m-%d %H:%M} UTC"


def retry_after_seconds(header: str) -> float:
    """The header holds seconds or a date. Anything else is 0."""
    if header.isdecimal():
        return float(header)
    try:
        return max((parsedate_to_datetime(header) - dt.datetime.now(dt.UTC)).total_seconds(), 0.0)
    except (TypeError, ValueError, OverflowError):
        return 0.0
