"""Bring the facts about pull-request heads up to date, and try merging those that add a method."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from uptake.domain.errors import SourceError
from uptake.domain.frameworks import Framework
from uptake.domain.pulls import HeadStatus, PullHead, TrialMerge
from uptake.domain.vocabulary import Mergeability
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.copies import fetched_copy
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure, noting_failure
from uptake.pipeline.pulls.reading import READER_VERSION, HeadReader
from uptake.sources import git_pulls
from uptake.sources.git import Git
from uptake.sources.git_objects import head_commit
from uptake.store.facts import pulls as store
from uptake.store.facts.code import repository_states
from uptake.store.operating.source_states import record_success
from uptake.store.rows import batches

SOURCE = "pulls"
# Each batch is saved, so a first run that is stopped goes on from there.
_HEADS_IN_A_BATCH = 1000
# Few, because a stranger can make each take a minute.
_HEADS_TRIED_AGAIN = 10


def with_unread_code(instance: Instance, frameworks: Sequence[Framework]) -> list[Framework]:
    """What a head adds means nothing until we know what the default branch has."""
    with instance.engine.connect() as connection:
        read = repository_states(connection).keys()
    return [framework for framework in frameworks if not read >= set(framework.repositories)]


@dataclass(frozen=True)
class _Branch:
    """A repository's default branch, as it was fetched."""

    git: Git
    commit: str
    as_of: dt.date


def sync_pulls(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    """Returns the failures. A repository that fails keeps its facts, and the others finish."""
    failures: list[SyncFailure] = []
    branches = {}
    for name in (name for framework in frameworks for name in framework.repositories):
        with noting_failure(instance, failures, SOURCE, name):
            branches[name] = _read_heads(instance, name)
    # The findings say which heads are worth a trial merge.
    analyze(instance, only_if_changed=True)
    for name, branch in branches.items():
        with noting_failure(instance, failures, SOURCE, name):
            _try_merges(instance, name, branch)
    return failures


def _read_heads(instance: Instance, name: str) -> _Branch:
    copy = fetched_copy(instance, name, git_pulls.PULL_HEADS)
    default, heads = head_commit(copy.git), git_pulls.pull_heads(copy.git)
    reader = HeadReader(copy.git, default)
    with instance.engine.connect() as connection:
        stored = store.known_heads(connection, name, READER_VERSION)
    known = stored or {}
    merged, unread, unreadable = [], {}, []
    for number, head in sorted(heads.items()):
        was, status = known.get(number, (None, None))
        if reader.is_merged(number, head):
            if (was, status) != (head, HeadStatus.MERGED):
                merged.append(PullHead(number, head, HeadStatus.MERGED))
        elif was != head or status is HeadStatus.MERGED:
            unread[number] = head
        elif status is HeadStatus.UNREADABLE:
            unreadable.append((number, head))
    if (gone := known.keys() - heads.keys()) or merged or stored is None:
        with instance.engine.begin() as connection:
            store.save_heads(connection, name, READER_VERSION, merged, gone)
    done = 0
    for batch in batches(unread.items(), _HEADS_IN_A_BATCH):
        instance.progress.update(f"{name}: pull requests", done, len(unread))
        read = reader.read(dict(batch))
        with instance.engine.begin() as connection:
            store.save_heads(connection, name, READER_VERSION, read)
        done += len(batch)
        instance.progress.update(f"{name}: pull requests", done, len(unread))
    _try_again(instance, name, reader, dict(unreadable[-_HEADS_TRIED_AGAIN:]))
    as_of = copy.as_of(default)
    with instance.engine.begin() as connection:
        store.mark_read(connection, name, as_of)
        record_success(connection, SOURCE, name)
    return _Branch(copy.git, default, as_of)


def _try_again(instance: Instance, name: str, reader: HeadReader, heads: dict[int, str]) -> None:
    """The cause may have passed, such as a stalled machine or a missing blob."""
    read = reader.read(heads) if heads else []
    if mended := [head for head in read if head.status is not HeadStatus.UNREADABLE]:
        with instance.engine.begin() as connection:
            store.save_heads(connection, name, READER_VERSION, mended)


def _try_merges(instance: Instance, name: str, branch: _Branch) -> None:
    with instance.engine.connect() as connection:
        pairs = store.heads_to_try(connection, name, branch.commit)
    if not pairs:
        return
    with git_pulls.scratch_copy(branch.git) as scratch:
        for done, pair in enumerate(pairs, 1):
            trial = _trial(scratch, branch, pair)
            with instance.engine.begin() as connection:
                store.save_trial(connection, name, trial)
            instance.progress.update(f"{name}: trial merges", done, len(pairs))


def _trial(scratch: Git, branch: _Branch, pair: git_pulls.Pair) -> TrialMerge:
    tried = (pair[0], branch.commit, branch.as_of)
    try:
        paths = git_pulls.conflicting_paths(scratch, branch.commit, pair)
    except SourceError as error:
        return TrialMerge(*tried, Mergeability.UNKNOWN, problem=str(error))
    return TrialMerge(*tried, Mergeability.CONFLICTS if paths else Mergeability.CLEAN, paths)
