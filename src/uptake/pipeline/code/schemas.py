"""Read the schema of each stable release, and of the default branch."""

import gc
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from uptake.domain.digests import digest_of
from uptake.domain.errors import SourceError
from uptake.domain.frameworks import Framework
from uptake.domain.schema_packs import SchemaPack
from uptake.pipeline.analysing.memory import no_collection
from uptake.pipeline.code.copies import stored_copy
from uptake.pipeline.code.sync import SOURCE
from uptake.pipeline.code.workers import in_processes
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure, noting_failure
from uptake.schema.reader import SCHEMA_VERSION, SchemaReader
from uptake.sources.git import Git
from uptake.sources.git_objects import MISSING
from uptake.sources.trees import commit_trees
from uptake.store.facts import schemas as store
from uptake.store.facts.code import released_commits, repository_states, synced_head
from uptake.store.facts.schema_packs import PackWriter

_TASK = "Reading schemas"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _PendingSchemas:
    """`copies` are the main repository's, then the recipes'. The last of `commits` is the head."""

    framework: Framework
    copies: list[Git]
    commits: list[str]
    content: str


def sync_schemas(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    """Follows `sync_code`, and fetches nothing. Returns the failures."""
    failures: list[SyncFailure] = []
    work: list[_PendingSchemas] = []
    for framework in frameworks:
        with noting_failure(instance, failures, SOURCE, framework.name):
            work += filter(None, [_outdated(instance, framework)])
    if work:
        instance.progress.update(_TASK, 0, len(work))
    # The longest first, so that no process is left alone with it at the end.
    work.sort(key=lambda reading: -len(reading.commits))
    for done, (reading, result) in enumerate(in_processes(work, partial(_job, instance)), 1):
        with noting_failure(instance, failures, SOURCE, reading.framework.name):
            pack = result()
            with instance.engine.begin() as connection:
                store.save_pack(connection, reading.framework.name, pack)
        instance.progress.update(_TASK, done, len(work))
    return failures


def _outdated(instance: Instance, framework: Framework) -> _PendingSchemas | None:
    with instance.engine.connect() as connection:
        states = repository_states(connection)
        read = list(takewhile(states.__contains__, framework.repositories))
        content = digest_of(SCHEMA_VERSION, *(states[name].content for name in read))
        head = synced_head(connection, framework.name)
        if head is None or content == store.schema_contents(connection).get(framework.name):
            return None
        commits = [*released_commits(connection, framework.name), head]
    copies = [stored_copy(instance, name).git for name in read]
    return _PendingSchemas(framework, copies, commits, content)


def _job(instance: Instance, reading: _PendingSchemas) -> Callable[[], SchemaPack]:
    with instance.engine.connect() as connection:
        # A commit has one schema, whoever read it.
        earlier = store.load_pack(connection, reading.framework.name, or_starter=True)
    is_current = earlier is not None and earlier.reader_version == SCHEMA_VERSION
    return partial(_read, reading, earlier if is_current else None)


@no_collection()
def _read(reading: _PendingSchemas, earlier: SchemaPack | None) -> SchemaPack:
    writer, reader = PackWriter(earlier, reading.commits), SchemaReader()
    main, *recipes = reading.copies
    has_recipes = bool(reading.framework.recipe_repositories)
    for commit in (commit for commit in reading.commits if commit not in writer.trees):
        try:
            with commit_trees(main, recipes) as commits:
                tree = commits.at(commit)
                schema = reader.read(tree)
        # A stranger's tree that breaks the reader reads as "not read", and the others finish.
        except Exception as error:
            cause = error if isinstance(error, SourceError) else repr(error)
            _log.warning("%s: no schema was read at %s: %s", reading.framework.name, commit, cause)
            reader = SchemaReader()
            continue
        lacks_files = MISSING in tree.unreadable.values() or (has_recipes and tree.unmounted)
        writer.add(commit, schema, not lacks_files, tree.mounts)
        # Each tree leaves cycles. Only what is new is searched, not what earlier trees parsed.
        gc.collect(0)
    return writer.finish(SCHEMA_VERSION, reading.content, reading.commits)
