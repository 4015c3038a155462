"""Open an installation, ready to answer."""

from uptake.domain.progress import SILENT, Progress
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.settings import Settings
from uptake.store.database import open_database
from uptake.store.findings.implementations import stored_fingerprint


def open_instance(settings: Settings, progress: Progress = SILENT) -> Instance:
    """Creates or migrates the database. A new one gets the catalog's methods and frameworks."""
    instance = Instance(settings, open_database(settings.database), progress)
    with instance.engine.connect() as connection:
        is_new = stored_fingerprint(connection) is None
    if is_new:
        analyze(instance)
    return instance
