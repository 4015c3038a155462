"""Show long work on stderr: bars on a terminal, an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console
from rich.text import Text

from uptake.cli.output import warn
from uptake.domain.progress import Progress
from uptake.queries.plain_text import inert

SECONDS_BETWEEN_LINES = 5


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
        transient=True,
    ) as display:
        yield _Bars(display)


class _Bars(Progress):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display
        self._tasks: dict[str, bars.TaskID] = {}

    def update(self, task: str, done: int, total: int | None = None) -> None:
        if task not in self._tasks:
            self._tasks[task] = self._display.add_task(inert(task), total=total)
        self._display.update(self._tasks[task], completed=done, total=total, visible=done != total)

    def note(self, message: str) -> None:
        self._display.console.print(Text(inert(message)))


class _Lines(Progress):
    def __init__(self) -> None:
        self._last_shown: dict[str, float] = {}

    def update(self, task: str, done: int, total: int | None = None) -> None:
        now, last = time.monotonic(), self._last_shown.get(task)
        if last is None or done == total or now - last >= SECONDS_BETWEEN_LINES:
            self._last_shown[task] = now
            warn(f"{task}: {done:,}" + (f" of {total:,}" if total else ""))

    def note(self, message: str) -> None:
        warn(message)
