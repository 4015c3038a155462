"""Open the instance for a command that changes it, or its findings for one that reads.

Import this inside a command: it brings in SQLAlchemy.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from uptake.cli.output import warn
from uptake.queries.instance.starter import starter_use
from uptake.queries.snapshot import Reader, Snapshot
from uptake.settings import Settings

if TYPE_CHECKING:
    from uptake.pipeline.instance import Instance


@contextmanager
def working(renewed: bool = False) -> Iterator["Instance"]:
    from uptake.cli.progress import showing_progress
    from uptake.pipeline.startup import open_instance, renew_findings

    with showing_progress() as progress:
        instance = open_instance(Settings(), progress)
        with Reader(instance.engine).closing():
            if renewed:
                renew_findings(instance)
            yield instance


@contextmanager
def reading(of_starter: str | None = None) -> Iterator[Snapshot]:
    """With `of_starter`, says so where starter findings are in use, and ends with those words."""
    with analysed(renewed=True) as snapshot:
        yield snapshot
        if of_starter and (starter := starter_use(snapshot)):
            warn(f"{starter.summary} {of_starter}")


@contextmanager
def analysed(renewed: bool = False) -> Iterator[Snapshot]:
    """Loads the pipeline only if there has been no analysis or, with `renewed`, an upgrade."""
    settings = Settings()
    with Reader.of(settings.database, settings.operator_catalog).closing() as reader:
        with reader.open() as snapshot:
            is_ready = snapshot.is_of_this_release if renewed else snapshot.analysis is not None
            if is_ready:
                yield snapshot
                return
        with working(renewed):
            pass
        with reader.open() as snapshot:
            yield snapshot
