"""Find each added framework's upstream, and note which of its commits the fork holds."""

from collections.abc import Iterator, Sequence

from uptake.advisories.titles import unique_title
from uptake.catalog.loading import load_catalog
from uptake.domain.forks import ForkHistory, commit_mark, picked_mark, title_mark
from uptake.domain.frameworks import Framework
from uptake.pipeline.code.copies import stored_copy
from uptake.pipeline.code.sync import SOURCE
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure, noting_failure
from uptake.pipeline.starter.file import load_starter
from uptake.pipeline.tracked import tracked_in
from uptake.sources.git import Git
from uptake.sources.git_objects import ancestors
from uptake.sources.git_patches import PICKED_FROM
from uptake.store.facts.code import branch_commits, released_commits, synced_head
from uptake.store.facts.forks import forget_fork, save_fork
from uptake.store.ledger.decisions import framework_choices


def sync_forks(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    """Follows `sync_code`, and fetches nothing. Returns the failures."""
    failures: list[SyncFailure] = []
    with instance.engine.connect() as connection:
        choices = framework_choices(connection)
    for name in (framework.name for framework in frameworks if framework.name in choices):
        with noting_failure(instance, failures, SOURCE, name):
            history = _read(instance, name, choices[name].upstream)
            with instance.engine.begin() as connection:
                if history:
                    save_fork(connection, name, history)
                else:
                    forget_fork(connection, name)
    return failures


def _read(instance: Instance, name: str, given: str | None) -> ForkHistory | None:
    with instance.engine.connect() as connection:
        trees = [*released_commits(connection, name), synced_head(connection, name) or "HEAD"]
        own = {*trees, *branch_commits(connection, name)}
    known = {other: _commits(instance, other) for other in _candidates(instance, name, given)}
    upstream = max(known, key=lambda other: len(known[other] & own), default=None)
    if upstream is None or not (given or known[upstream] & own):
        return None
    git = stored_copy(instance, name).git
    with instance.engine.connect() as connection:
        theirs = set(released_commits(connection, upstream))
    own_trees = (tree for tree in dict.fromkeys(trees) if tree not in theirs)
    return ForkHistory(upstream, {tree: sorted(set(_marks(git, tree))) for tree in own_trees})


def _candidates(instance: Instance, name: str, given: str | None) -> Iterator[str]:
    """Those listed before it that are no forks, so that no two are each other's upstream."""
    if given:
        yield given
        return
    catalog = load_catalog(instance.settings.operator_catalog)
    with instance.engine.connect() as connection:
        tracked = tracked_in(connection, catalog)
    forks = {framework.name for framework in tracked if framework.upstream}
    for framework in (*catalog.frameworks, *tracked):
        if framework.is_called(name):
            return
        if framework.name not in forks:
            yield framework.name


def _commits(instance: Instance, name: str) -> set[str]:
    """All that we know of: one that was never synced has those that the starter findings cite."""
    with instance.engine.connect() as connection:
        commits = {*branch_commits(connection, name), *released_commits(connection, name)}
    if not commits and (shipped := load_starter(instance.settings).frameworks.get(name)):
        commits = {shipped.head, *(release.commit for release in shipped.releases)}
        commits |= {found.commit for found in shipped.implementations}
        commits |= {advisory.commit for advisory in shipped.advisories}
    return commits


def _marks(git: Git, tree: str) -> Iterator[str]:
    for sha, message in ancestors(git, tree):
        yield commit_mark(sha)
        yield from map(picked_mark, PICKED_FROM.findall(message))
        if title := unique_title(message.partition("\n")[0]):
            yield title_mark(title)
