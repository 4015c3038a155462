"""Whether a worker can run here, and whether one does."""

import socket

from uptake.domain.errors import InputError, UptakeError
from uptake.pipeline.instance import Instance
from uptake.store.database import describe, explain_failure
from uptake.store.operating.job_queue import SILENT_SECONDS, has_queue, is_active


def connection_name() -> str:
    """Each container has a host name of its own. PostgreSQL keeps 63 characters."""
    return f"uptake worker on {socket.gethostname()}"[:63]


def require_queue(instance: Instance) -> None:
    if not has_queue(instance.engine):
        raise InputError(
            f"A worker needs PostgreSQL, and this is {describe(instance.engine.url)}. Set "
            "UPTAKE_DATABASE_URL, or run `uptake serve`, which syncs SQLite by itself."
        )


def check_worker(instance: Instance) -> None:
    """A worker polls the queue every few seconds, even while its jobs run."""
    require_queue(instance)
    with explain_failure(instance.engine, "use"), instance.engine.connect() as connection:
        if not is_active(connection, connection_name()):
            raise UptakeError(
                f"No worker on this host has polled the queue in the last {SILENT_SECONDS} seconds."
            )
