"""Bring the facts about repositories up to date."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from uptake.domain.code import RepositoryFacts, Track
from uptake.domain.digests import digest_of
from uptake.options.reader import EXTRACTOR_VERSION
from uptake.pipeline.analysing.memory import no_collection
from uptake.pipeline.code.copies import fetched_copy
from uptake.pipeline.code.reading import (
    ParsedChanges,
    read_head,
    read_history,
    read_releases,
    stable_tags,
    versions_in,
)
from uptake.pipeline.code.workers import in_processes
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure, noting_failure
from uptake.sources.git import Git
from uptake.sources.git_objects import MISSING, Tag, first_parents, head_commit, read_blobs
from uptake.store.facts import code as store
from uptake.store.facts.patches import delete_patches
from uptake.store.operating.source_states import record_success, save_cursor

SOURCE = "code"
NO_RELEASES = "(?!)"


@dataclass(frozen=True)
class _SyncTarget:
    """A repository as it is now. Of the blobs that it `lacked` when last read, it `lacks` some."""

    name: str
    git: Git
    head: str
    tags: list[Tag]
    as_of: dt.date
    lacked: list[str]
    lacks: list[str]

    def content(self, missing_blobs: list[str]) -> str:
        return digest_of(EXTRACTOR_VERSION, self.head, self.tags, *missing_blobs)


@no_collection()
def sync_code(instance: Instance, repositories: Mapping[str, str | None]) -> list[SyncFailure]:
    """Reads what is new in each repository, given with the pattern of its release tags.

    Returns the failures. A repository that fails keeps its facts, and the others finish.
    """
    failures: list[SyncFailure] = []
    work = []
    for done, (name, pattern) in enumerate(repositories.items(), 1):
        with noting_failure(instance, failures, SOURCE, name):
            target = _fetch(instance, name, pattern)
            if not _confirm_unchanged(instance, target):
                work.append(target)
                with instance.engine.begin() as connection:
                    save_cursor(connection, SOURCE, {"fetched": True}, name)
        instance.progress.update("Fetching repositories", done, len(repositories))
    if work:
        instance.progress.update("Reading histories", 0, len(work))
    results = in_processes(work, lambda target: partial(_read, target, _known(instance, target)))
    for done, (target, result) in enumerate(results, 1):
        with noting_failure(instance, failures, SOURCE, target.name):
            facts = result()
            with instance.engine.begin() as connection:
                content = target.content(facts.missing_blobs)
                store.save_facts(connection, facts, EXTRACTOR_VERSION, content)
                if target.lacks != target.lacked:
                    delete_patches(connection, target.name)
                record_success(connection, SOURCE, target.name)
        instance.progress.update("Reading histories", done, len(work))
    return failures


def _fetch(instance: Instance, name: str, pattern: str | None) -> _SyncTarget:
    copy = fetched_copy(instance, name)
    head = head_commit(copy.git)
    as_of = copy.as_of(head)
    with instance.engine.connect() as connection:
        lacked = store.missing_blobs(connection, name)
    contents = read_blobs(copy.git, lacked) if lacked else ()
    lacks = [blob for blob, content in zip(lacked, contents, strict=True) if content == MISSING]
    return _SyncTarget(name, copy.git, head, stable_tags(copy.git, pattern), as_of, lacked, lacks)


def _confirm_unchanged(instance: Instance, target: _SyncTarget) -> bool:
    with instance.engine.begin() as connection:
        state = store.repository_states(connection).get(target.name)
        if state is None or state.content != target.content(target.lacks):
            return False
        store.set_as_of(connection, target.name, target.as_of)
        record_success(connection, SOURCE, target.name)
    return True


def _known(instance: Instance, target: _SyncTarget) -> RepositoryFacts:
    with instance.engine.connect() as connection:
        state = store.repository_states(connection).get(target.name)
        is_current = state is not None and state.extractor_version == EXTRACTOR_VERSION
        is_usable = is_current and target.lacks == target.lacked
        facts = store.load_facts(connection, target.name) if is_usable else None
    return facts or RepositoryFacts(target.name, target.as_of)


@no_collection()
def _read(target: _SyncTarget, facts: RepositoryFacts) -> RepositoryFacts:
    facts.as_of = target.as_of
    shas = first_parents(target.git, target.head)
    if [commit.sha for commit in facts.commits] != shas[: len(facts.commits)]:
        # The branch was rewritten.
        facts.commits, facts.history = [], Track()
    read = {(release.tag, release.commit) for release in facts.releases}
    if not read <= {(tag.name, tag.commit) for tag in target.tags}:
        # A tag was moved or deleted.
        facts.releases, facts.released, read = [], Track(), set()
    tags = [tag for tag in target.tags if (tag.name, tag.commit) not in read]
    parsed: ParsedChanges = {}
    if new := shas[len(facts.commits) :]:
        parsed = versions_in(target.git, tags)
        facts.commits += read_history(target.git, new, len(facts.commits), facts.history, parsed)
        facts.head = read_head(target.git, target.head, facts.history)
    if tags:
        last = facts.releases[-1] if facts.releases else None
        facts.releases += read_releases(target.git, tags, last, facts.released, parsed)
    return facts
