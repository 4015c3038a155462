"""Read the files that hold contribution rules."""

from collections.abc import Sequence

from uptake.contributing.documents import is_worth_keeping, kind_of
from uptake.domain.errors import SourceError
from uptake.domain.frameworks import Framework
from uptake.domain.rules import RuleFile, RuleFiles
from uptake.pipeline.code.copies import stored_copy
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure
from uptake.sources.git import Git
from uptake.sources.git_objects import read_blobs, read_tree
from uptake.store.facts import rules as store

# Raise this whenever the same tree would give other files: all are then read again.
READER_VERSION = 1


def sync_rules(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    """Reads the commit that `sync_code` reached, and fetches nothing. Returns the failures."""
    failures = []
    for name in (framework.name for framework in frameworks):
        with instance.engine.connect() as connection:
            head = store.commit_with_unread_rules(connection, name, READER_VERSION)
        if head is None:
            continue
        try:
            copy = stored_copy(instance, name)
            found = read_rule_files(copy.git, head)
        except SourceError as error:
            failures.append(SyncFailure(f"its contribution rules were not read: {error}", name))
            continue
        with instance.engine.begin() as connection:
            store.save_rule_files(connection, name, READER_VERSION, found)
    return failures


def read_rule_files(git: Git, head: str) -> RuleFiles:
    blobs = read_tree(git, head).files
    kinds = {path: kind for path in blobs if (kind := kind_of(path))}
    contents = read_blobs(git, [blobs[path] for path in kinds])
    files = []
    for (path, kind), content in zip(kinds.items(), contents, strict=True):
        text = None
        if isinstance(content, bytes):
            text = content.decode("utf-8-sig", errors="replace").replace("\0", "")
        if is_worth_keeping(path, text or ""):
            files.append(RuleFile(path, kind, text))
    return RuleFiles(head, tuple(files))
