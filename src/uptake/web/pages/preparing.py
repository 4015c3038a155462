"""After each analysis, do ahead what the first visitors would wait for."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

from fastapi import FastAPI
from sqlalchemy import exc

from uptake.domain.errors import UptakeError
from uptake.queries.audit.scope import AuditFilter
from uptake.queries.audit.whole import compute_audit
from uptake.queries.failure.detail import list_failures
from uptake.queries.implementation.offers import offers_in, profiled_trees
from uptake.queries.implementation.rows import slugs_with_code
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot
from uptake.web.method.stories import story_of
from uptake.web.publishing.export_files import export_file

POLL_SECONDS = 1.0
_STOP_SECONDS = 5
_log = logging.getLogger(__name__)


@contextmanager
def preparing(app: FastAPI) -> Iterator[None]:
    """No answer depends on it: a request that comes first does its own part of the work."""
    stop = threading.Event()

    def prepare(snapshot: Snapshot) -> None:
        try:
            _prepare(app, snapshot, stop)
        except exc.OperationalError:
            raise
        except Exception:
            # Caught here, so that it is not tried again until the next analysis.
            _log.exception("A fault in Uptake")

    def watch() -> None:
        while not stop.is_set():
            # Requests and /healthz report a database that is away.
            with suppress(exc.SQLAlchemyError, UptakeError), app.state.reader.open() as snapshot:
                if snapshot.analysis:
                    snapshot.remember(prepare)
            stop.wait(POLL_SECONDS)

    thread = threading.Thread(target=watch, name="preparing", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        # A database that hangs must not keep the server from stopping.
        thread.join(_STOP_SECONDS)


def _prepare(app: FastAPI, snapshot: Snapshot, stop: threading.Event) -> None:
    with_code = slugs_with_code(snapshot)
    for slug in filter(with_code.__contains__, every_method(snapshot)):
        if stop.is_set():
            return
        story_of(snapshot, app.state.templates, slug, None)
    for framework, tags in profiled_trees(snapshot).items():
        for tag in takewhile(lambda _: not stop.is_set(), tags):
            offers_in(snapshot, framework, tag)
    list_failures(snapshot)
    compute_audit(snapshot, AuditFilter())
    export_file(snapshot, "papers", "jsonl")
