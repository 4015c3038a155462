"""The files of a framework that were not read."""

from sqlalchemy import select

from uptake.domain.findings import SkippedFile
from uptake.queries.base import Record, columns
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import FrameworkRow


class UnreadFile(Record):
    repository: str
    path: str
    reason: str


def unread_files(snapshot: Snapshot, framework: str) -> list[UnreadFile]:
    shown = []
    for file in skipped_files(snapshot, framework):
        reason = file.reason + (f", in {', '.join(file.releases)}" if file.releases else "")
        shown.append(UnreadFile(repository=file.repository, path=file.path, reason=reason))
    return shown


def skipped_files(snapshot: Snapshot, framework: str) -> list[SkippedFile]:
    return snapshot.remember(_load).get(framework, [])


def _load(snapshot: Snapshot) -> dict[str, list[SkippedFile]]:
    query = select(columns(FrameworkRow).name, columns(FrameworkRow).unread_files)
    rows = snapshot.connection.execute(query)
    return {name: [SkippedFile(**file) for file in files] for name, files in rows}
