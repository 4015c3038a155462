"""Recompute the findings that the audit reads."""

from collections.abc import Sequence

from sqlalchemy import Connection

from uptake.domain.findings import Method
from uptake.domain.frameworks import Framework
from uptake.store import audit as store


def audit_revision(connection: Connection, frameworks: Sequence[Framework]) -> str:
    """Changes whenever a fact that only the audit reads does."""
    return repr(store.current_coverage(connection, frameworks))


def judge_audit(
    connection: Connection, frameworks: Sequence[Framework], methods: Sequence[Method]
) -> None:
    """Call it once the matcher's findings are saved."""
    store.replace_pool(connection)
    store.replace_coverage(connection, store.current_coverage(connection, frameworks))
