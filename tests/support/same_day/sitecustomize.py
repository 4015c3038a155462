"""On the path of a program that a test starts, so that it shares the test's day."""

import datetime as dt
import os

from uptake.domain import clock

clock.today = lambda: dt.date.fromisoformat(os.environ["TEST_DAY"])
