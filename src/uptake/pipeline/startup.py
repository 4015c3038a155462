"""Open an installation, ready to answer."""

import logging

from uptake.domain.errors import UptakeError
from uptake.domain.progress import SILENT, Progress
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.settings import Settings
from uptake.store.database import open_database
from uptake.store.findings.implementations import outdated_layers, stored_fingerprint

_log = logging.getLogger(__name__)


def open_instance(settings: Settings, progress: Progress = SILENT) -> Instance:
    """Creates or migrates the database. A new one gets the catalog's methods and frameworks."""
    instance = Instance(settings, open_database(settings.database), progress)
    with instance.engine.connect() as connection:
        is_new = stored_fingerprint(connection) is None
    if is_new:
        analyze(instance)
    return instance


def renew_findings(instance: Instance) -> None:
    """After an upgrade, or an installation that never syncs would keep the old answers."""
    with instance.engine.connect() as connection:
        layers = outdated_layers(connection)
    try:
        if layers:
            analyze(instance, catalog=layers[0], corrections=layers[1])
    except UptakeError as error:
        _log.warning("These answers are from before the upgrade. %s", error)
