"""The day by which copies are dated and their age is told. Tests hold it still."""

import datetime as dt


def today() -> dt.date:
    return dt.datetime.now(dt.UTC).date()
