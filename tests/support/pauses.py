"""See and end the pauses that a service has asked for, without waiting."""

import datetime as dt
import re

from sqlalchemy import update

from uptake.store.tables.papers import RequestTurnRow


class RecordedPause:
    """For a client with no database. It keeps nobody away."""

    def __init__(self):
        self.begun = []

    def begin(self, seconds):
        self.begun.append(seconds)
        return dt.datetime.now(dt.UTC)

    def ends_at(self):
        return None


def let_pass(engine, **duration):
    earlier = RequestTurnRow.free_at - dt.timedelta(**duration).total_seconds()
    with engine.begin() as connection:
        connection.execute(update(RequestTurnRow).values(free_at=earlier))


def says_until(message, began, **duration):
    """Whether it names the end of a pause of `duration` that started between `began` and now."""
    named = dt.datetime.fromisoformat(re.search(r"until (\S+ \S+) UTC", str(message))[1] + "Z")
    start = named - dt.timedelta(**duration)
    return began - dt.timedelta(seconds=2) <= start <= now() + dt.timedelta(seconds=62)


def now():
    return dt.datetime.now(dt.UTC)
