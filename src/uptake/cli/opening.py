"""Open the instance for a command that changes it, or its findings for one that reads.

Import this inside a command: it brings in SQLAlchemy.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from uptake.queries.snapshot import Reader, Snapshot
from uptake.settings import Settings

if TYPE_CHECKING:
    from uptake.pipeline.instance import Instance


@contextmanager
def working() -> Iterator["Instance"]:
    from uptake.cli.progress import showing_progress
    from uptake.pipeline.startup import open_instance

    with showing_progress() as progress:
        instance = open_instance(Settings(), progress)
        with Reader(instance.engine).closing():
            yield instance


@contextmanager
def reading() -> Iterator[Snapshot]:
    """Loads the pipeline only if there has never been an analysis."""
    with Reader.of(Settings().database).closing() as reader:
        with reader.open() as snapshot:
            if snapshot.analysis:
                yield snapshot
                return
        with working():
            pass
        with reader.open() as snapshot:
            yield snapshot
