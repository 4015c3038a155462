"""Digest the profiles' anchors in each tree that is newer than what their authors read."""

from collections.abc import Sequence

from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.loading import (
    AnchoredProfile,
    load_profile,
    profile_file_of,
    profile_files,
)
from uptake.domain.anchors import Fingerprint
from uptake.domain.frameworks import Framework
from uptake.objective.anchors import fingerprint_of
from uptake.objective.coverage import covered_tags
from uptake.pipeline.code.copies import stored_copy
from uptake.pipeline.code.sync import SOURCE
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import SyncFailure, noting_failure
from uptake.sources.trees import commit_trees
from uptake.store.facts.anchors import load_fingerprints, replace_fingerprints
from uptake.store.facts.code import load_releases, synced_head


def sync_anchors(instance: Instance, frameworks: Sequence[Framework]) -> list[SyncFailure]:
    """Follows `sync_code`, and fetches nothing. Returns the failures."""
    failures: list[SyncFailure] = []
    files = profile_files(load_catalog(instance.settings.operator_catalog).profile_files)
    for framework in frameworks:
        if path := profile_file_of(files, framework.name, framework.upstream):
            with noting_failure(instance, failures, SOURCE, framework.name):
                _sync(instance, framework, load_profile(path))
    return failures


def _sync(instance: Instance, framework: Framework, anchored: AnchoredProfile) -> None:
    with instance.engine.connect() as connection:
        stored = load_fingerprints(connection, framework.name)
        releases = load_releases(connection, framework.name)
        head = synced_head(connection, framework.name)
    commits = {release.tag: release.commit for release in releases}
    wanted = {*(commits[tag] for tag in covered_tags(anchored, list(commits))), head or ""}
    wanted -= {"", *(tree.commit for tree in anchored.trees)}
    anchors = anchored.profile.anchors.values()
    identities = {anchor.identity for anchor in anchors}
    found: dict[str, Fingerprint] = {
        commit: stored[commit]
        for commit in wanted & stored.keys()
        if stored[commit].keys() == identities
    }
    if unread := sorted(wanted - found.keys()):
        main, *recipes = (stored_copy(instance, name).git for name in framework.repositories)
        with commit_trees(main, [git for git in recipes if git.directory.exists()]) as trees:
            found |= {commit: fingerprint_of(trees.at(commit), anchors) for commit in unread}
    if found != stored:
        with instance.engine.begin() as connection:
            replace_fingerprints(connection, framework.name, found)
