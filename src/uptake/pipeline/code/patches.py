"""Bring the facts about patches up to date with the code that was last read."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from uptake.advisories.diffs.edits import READER_VERSION
from uptake.domain.code import ReleaseTag, RepositoryFacts
from uptake.domain.digests import digest_of
from uptake.domain.frameworks import Framework
from uptake.domain.patches import PatchFacts
from uptake.pipeline.analysing.memory import no_collection
from uptake.pipeline.code.copies import stored_copy
from uptake.pipeline.code.patch_reading import read_patches
from uptake.pipeline.code.sync import SOURCE
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure, noting_failure
from uptake.store.facts import patches as store
from uptake.store.facts.code import load_facts, repository_states


def sync_patches(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    """Follows `sync_code`, and fetches nothing. Returns the failures."""
    work = _outdated(instance, frameworks)
    failures: list[SyncFailure] = []
    for done, (framework, name, content) in enumerate(work):
        instance.progress.update("Reading changes", done, len(work))
        with noting_failure(instance, failures, SOURCE, name):
            _sync(instance, framework, name, content)
        instance.progress.update("Reading changes", done + 1, len(work))
    return failures


def stored_patches(connection: Connection, repositories: Iterable[str]) -> dict[str, PatchFacts]:
    return {name: store.load_patches(connection, name, READER_VERSION) for name in repositories}


def _outdated(
    instance: Instance, frameworks: Sequence[Framework]
) -> list[tuple[Framework, str, str]]:
    with instance.engine.connect() as connection:
        states, contents = repository_states(connection), store.patch_contents(connection)
    work = []
    for framework in (framework for framework in frameworks if framework.name in states):
        for name in filter(states.__contains__, framework.repositories):
            # A recipe repository ships in the main one's releases.
            content = digest_of(
                READER_VERSION, states[name].content, states[framework.name].content
            )
            if content != contents.get(name):
                work.append((framework, name, content))
    return work


@no_collection()
def _sync(instance: Instance, framework: Framework, name: str, content: str) -> None:
    with instance.engine.connect() as connection:
        code = load_facts(connection, name)
        main = code if name == framework.name else load_facts(connection, framework.name)
        known = store.load_patches(connection, name, READER_VERSION)
    if code is None or main is None:
        return
    tagged = {release.tag: release.commit for release in code.releases}
    releases = tagged if code is main else _pinned(main.releases, code)
    copy = stored_copy(instance, name)
    facts = read_patches(copy.git, code, releases, known)
    with instance.engine.begin() as connection:
        store.save_patches(connection, name, facts, READER_VERSION, content)


def _pinned(releases: Sequence[ReleaseTag], recipes: RepositoryFacts) -> dict[str, str]:
    shas = {commit.sha for commit in recipes.commits}
    return {release.tag: pin for release in releases for pin in release.pins if pin in shas}
