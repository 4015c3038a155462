"""The files of a framework that were not read, and the answers that they leave in doubt."""

from sqlalchemy import select

from uptake.domain.missing import MISSING, hides_source
from uptake.queries.base import Record, columns
from uptake.queries.framework.targets import releases
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import FrameworkRow


class UnreadFile(Record):
    repository: str
    path: str
    reason: str


def unread_files(snapshot: Snapshot, framework: str) -> list[UnreadFile]:
    return snapshot.remember(_load).get(framework, [])


def lacked_sources(snapshot: Snapshot, framework: str) -> dict[str | None, str]:
    """By tag, and under None for the default branch, a Python file whose content git lacks."""
    if not (files := unread_files(snapshot, framework)):
        return {}
    return {
        tag: file.path
        for file in files
        if file.reason.startswith(MISSING)
        for tag in (None, *(each.tag for each in releases(snapshot, framework)))
        if hides_source(file.path, file.reason, tag)
    }


def skipped_source(snapshot: Snapshot, framework: str) -> str | None:
    """A Python file of the default branch that is past a limit."""
    skipped = (
        f.path for f in unread_files(snapshot, framework) if not f.reason.startswith(MISSING)
    )
    return next((path for path in skipped if path.endswith(".py")), None)


def _load(snapshot: Snapshot) -> dict[str, list[UnreadFile]]:
    query = select(columns(FrameworkRow).name, columns(FrameworkRow).unread_files)
    rows = snapshot.connection.execute(query)
    return {name: [UnreadFile(**each) for each in files] for name, files in rows}
