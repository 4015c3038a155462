"""Save and load the files that hold contribution rules."""

from sqlalchemy import Connection, delete, select

from uptake.domain.rules import DocumentKind, RuleFile, RuleFiles
from uptake.store.facts.code import synced_head
from uptake.store.rows import as_row, upsert
from uptake.store.tables.rules import RuleFilesRow


def rules_revision(connection: Connection) -> dict[str, tuple[int, str]]:
    """For each repository, the version of the reader and the commit that it read."""
    query = select(RuleFilesRow.repository, RuleFilesRow.reader_version, RuleFilesRow.commit)
    return {name: (version, commit) for name, version, commit in sorted(connection.execute(query))}


def commit_with_unread_rules(
    connection: Connection, repository: str, reader_version: int
) -> str | None:
    """The newest commit that was synced, unless its rules have been read."""
    head = synced_head(connection, repository)
    return None if rules_revision(connection).get(repository) == (reader_version, head) else head


def save_rule_files(
    connection: Connection, repository: str, reader_version: int, found: RuleFiles
) -> None:
    row = dict(as_row(found), repository=repository, reader_version=reader_version)
    upsert(connection, RuleFilesRow, [row])


def load_rule_files(connection: Connection) -> dict[str, RuleFiles]:
    query = select(RuleFilesRow.repository, RuleFilesRow.commit, RuleFilesRow.files)
    return {
        name: RuleFiles(
            commit, tuple(RuleFile(f["path"], DocumentKind(f["kind"]), f["text"]) for f in files)
        )
        for name, commit, files in connection.execute(query)
    }


def forget_rule_files(connection: Connection, repository: str) -> None:
    connection.execute(delete(RuleFilesRow).filter_by(repository=repository))
