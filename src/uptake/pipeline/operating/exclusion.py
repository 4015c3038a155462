"""Keep out whatever would go on from rows that are about to be replaced."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from uptake.catalog.loading import load_catalog
from uptake.domain.errors import InputError
from uptake.domain.sources import SOURCES
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.locks import ADDING, ANALYSING, IMPORTING, holding, holding_syncs
from uptake.store.ledger.decisions import framework_choices
from uptake.store.operating.sync_attempts import load_attempts


@contextmanager
def working_alone(instance: Instance) -> Iterator[None]:
    """Waits for every import, sync and analysis, and lets no other begin."""
    with ExitStack() as held:
        # First, as a framework that is added brings locks of its own.
        held.enter_context(holding(instance, [ADDING, IMPORTING]))
        held.enter_context(holding_syncs(instance, SOURCES, _every_framework(instance)))
        held.enter_context(holding(instance, [ANALYSING]))
        yield


def _every_framework(instance: Instance) -> set[str]:
    """Tracked or not: another process may have read another catalog."""
    with instance.engine.connect() as connection:
        names = {*framework_choices(connection), *(name for _, name in load_attempts(connection))}
    # A broken catalog lets no sync begin, and must not stand in the way of a restore.
    with suppress(InputError):
        names.update(e.name for e in load_catalog(instance.settings.operator_catalog).frameworks)
    return names - {""}
