"""Open the database for upkeep."""

from collections.abc import Iterator
from contextlib import contextmanager

from uptake.domain.progress import SILENT, Progress
from uptake.pipeline.instance import Instance
from uptake.settings import Settings
from uptake.store.database import describe, open_database
from uptake.store.revisions import latest_revision


@contextmanager
def bare_instance(settings: Settings, progress: Progress = SILENT) -> Iterator[Instance]:
    """Migrated and no more: a new database stays empty, which a restore depends on."""
    engine = open_database(settings.database)
    try:
        yield Instance(settings, engine, progress)
    finally:
        engine.dispose()


def migrate(settings: Settings) -> tuple[str, str]:
    """Returns a description of the database, and the revision that it now has."""
    with bare_instance(settings) as instance:
        return describe(instance.engine.url), latest_revision()
