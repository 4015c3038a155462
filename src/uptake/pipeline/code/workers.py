"""Read several repositories at once, each in a process."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, as_completed
from functools import partial
from typing import TypeVar

from uptake.domain.errors import SourceError
from uptake.pipeline.scheduling.processes import ctrl_c_held_back, exit_with_parent

_S = TypeVar("_S")
_R = TypeVar("_R")
_MAX_PROCESSES = 4


def in_processes(
    subjects: Sequence[_S], job_for: Callable[[_S], Callable[[], _R]]
) -> Iterator[tuple[_S, Callable[[], _R]]]:
    """Each subject as its job ends, with a call that gives the result or raises the failure."""
    # Starting processes costs more than a repository or two.
    if len(subjects) < 3:
        yield from ((subject, job_for(subject)) for subject in subjects)
        return
    processes = min(os.cpu_count() or 1, _MAX_PROCESSES)
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, initializer=exit_with_parent)
    try:
        with ctrl_c_held_back():
            jobs = {pool.submit(job_for(subject)): subject for subject in subjects}
        for job in as_completed(jobs):
            yield jobs.pop(job), partial(_result, job)
    finally:
        pool.shutdown(cancel_futures=True)


def _result(job: Future[_R]) -> _R:
    try:
        return job.result()
    except BrokenExecutor:
        raise SourceError(
            "a process that reads histories died, perhaps for lack of memory"
        ) from None
