"""Fetch what is new from each source, then analyse."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from uptake.domain.errors import InputError, SourceError, UptakeError
from uptake.domain.frameworks import Framework
from uptake.domain.sources import PER_FRAMEWORK, SOURCES
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.anchors import sync_anchors
from uptake.pipeline.code.forks import sync_forks
from uptake.pipeline.code.patches import sync_patches
from uptake.pipeline.code.rules import sync_rules
from uptake.pipeline.code.schemas import sync_schemas
from uptake.pipeline.code.sync import NO_RELEASES, sync_code
from uptake.pipeline.frameworks import tracked_frameworks
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import (
    SyncFailure,
    one_line,
    recording_failure,
    stops_everything,
)
from uptake.pipeline.operating.locks import holding_syncs
from uptake.pipeline.papers.fulltext import sync_fulltext
from uptake.pipeline.papers.sync import sync_papers
from uptake.pipeline.papers.wanted import wanted_papers
from uptake.pipeline.pulls.sync import sync_pulls, with_unread_code
from uptake.pipeline.threads.sync import sync_threads
from uptake.pipeline.tracked import find_framework
from uptake.store.operating.source_states import ANALYSIS
from uptake.store.operating.sync_attempts import record_end, record_start

SyncStep = Callable[[Instance, Sequence[Framework]], list[SyncFailure]]
_log = logging.getLogger(__name__)


def _code(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    failures = sync_code(instance, patterns := _release_patterns(frameworks))
    # Where the code failed the next steps would too, and record a symptom over the cause.
    failed = {failure.repository for failure in failures}
    read = [framework for framework in frameworks if framework.name not in failed]
    failures += sync_forks(instance, read)
    # A fork that was found just now takes its upstream's profile, and its pattern of releases.
    read = [now for now in tracked_frameworks(instance) if now.name in {f.name for f in read}]
    failures += sync_code(instance, dict(_release_patterns(read).items() - patterns.items()))
    for step in (sync_patches, sync_rules, sync_schemas, sync_anchors):
        failures += step(instance, read)
    return failures


def _release_patterns(frameworks: Sequence[Framework]) -> dict[str, str | None]:
    patterns: dict[str, str | None] = {}
    for framework in frameworks:
        patterns[framework.name] = framework.release_tags
        patterns |= dict.fromkeys(framework.recipe_repositories, NO_RELEASES)
    return patterns


def _pulls(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    unread = with_unread_code(instance, frameworks)
    with locking(instance, "code", unread):
        failures = _code(instance, unread)
    return failures + sync_pulls(instance, frameworks)


def _papers(instance: Instance, _frameworks: Sequence[Framework]) -> list[SyncFailure]:
    try:
        sync_papers(instance, wanted_papers(instance))
    except SourceError as error:
        return [SyncFailure(f"arXiv: {error}")]
    return []


def _threads(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    names = [name for framework in frameworks for name in framework.repositories]
    return sync_threads(instance, names)


def _fulltext(instance: Instance, _frameworks: Sequence[Framework]) -> list[SyncFailure]:
    return [SyncFailure(message) for message in sync_fulltext(instance)]


_STEPS: dict[str, SyncStep] = {
    "code": _code,
    "papers": _papers,
    "pulls": _pulls,
    "threads": _threads,
    "fulltext": _fulltext,
}


def sync(
    instance: Instance,
    source: str | None = None,
    framework: str | Sequence[str] | None = None,
    *,
    wait: bool = True,
) -> list[str]:
    """Returns the failures. One source failing does not stop the others."""
    if source is not None and source not in _STEPS:
        raise InputError(f"There is no source {source!r}. Choose from {', '.join(SOURCES)}.")
    frameworks = tracked_frameworks(instance)
    if names := [framework] if isinstance(framework, str) else framework:
        frameworks = list(dict.fromkeys(find_framework(frameworks, name) for name in names))
    failures = []
    for name in [source] if source else SOURCES:
        with locking(instance, name, frameworks, wait=wait):
            # A removal or a restore may have come first.
            tracked = {framework.name for framework in tracked_frameworks(instance)}
            failures += sync_source(instance, name, [e for e in frameworks if e.name in tracked])
    return list(dict.fromkeys(failures))


def locking(
    instance: Instance, source: str, frameworks: Sequence[Framework], *, wait: bool = True
) -> AbstractContextManager[object]:
    """Keeps out any other sync of the same thing. A long one holds up no other source."""
    return holding_syncs(
        instance, [source], [framework.name for framework in frameworks], wait=wait
    )


def sync_source(instance: Instance, source: str, frameworks: Sequence[Framework]) -> list[str]:
    """Fetches, analyses and records the attempt. Call it inside `locking`."""
    scopes: dict[str, tuple[str, ...]] = {"": ("",)}
    if source in PER_FRAMEWORK:
        scopes = {framework.name: framework.repositories for framework in frameworks}
    with instance.engine.begin() as connection:
        record_start(connection, source, scopes)
    everything = [scope for names in scopes.values() for scope in names]
    failures: list[SyncFailure] = []
    with _carrying_on(instance, failures), recording_failure(instance, source, everything):
        # GitHub is not told a private fork's name, which may be a stranger's there.
        asked = [
            framework for framework in frameworks if framework.is_on_github or source != "threads"
        ]
        if frameworks and not asked:
            instance.progress.note("Threads are not read of a framework at an address of its own.")
        failures += _STEPS[source](instance, asked)
    # After each source, so that a long harvest does not hold back what is already known.
    unanalysed: list[SyncFailure] = []
    with _carrying_on(instance, unanalysed):
        analyze(instance, only_if_changed=True)
    # A failure that names no repository counts against all.
    subjects = {failure.repository for failure in failures if not failure.is_wait}
    failed = subjects if subjects <= set(everything) else set(everything)
    succeeded = {name: failed.isdisjoint(names) for name, names in scopes.items()}
    with instance.engine.begin() as connection:
        record_end(connection, source, succeeded)
    return [f"{source}: {e}" for e in failures] + [f"{ANALYSIS}: {e}" for e in unanalysed]


@contextmanager
def _carrying_on(instance: Instance, failures: list[SyncFailure]) -> Iterator[None]:
    """Adds any error to `failures`, unless the next source would meet it too."""
    try:
        yield
    except Exception as error:
        if stops_everything(error):
            raise
        if not isinstance(error, UptakeError | OSError):
            _log.exception("A fault in Uptake")
        failures.append(SyncFailure(one_line(instance, error)))
