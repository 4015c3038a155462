"""The catalog's methods, and the rules of the profile that speaks of a target."""

from pathlib import Path

from uptake.catalog.loading import Catalog, load_catalog
from uptake.catalog.profiles.loading import (
    AnchoredProfile,
    load_profile,
    profile_file_of,
    profile_files,
)
from uptake.domain.frameworks import permalink
from uptake.domain.schema import Schema
from uptake.objective.coverage import covered_tags, rulebook_at
from uptake.objective.rulebook import Rulebook, RuleCitation
from uptake.queries.base import Place
from uptake.queries.framework.targets import FrameworkSummary, Target, releases
from uptake.queries.option.schemas import commit_of, pack_of, schema_of
from uptake.queries.snapshot import Snapshot
from uptake.store.facts.anchors import load_fingerprints


def catalog_of(snapshot: Snapshot) -> Catalog:
    return snapshot.remember(_load_catalog)


def rulebook_of(snapshot: Snapshot, target: Target) -> Rulebook | None:
    """None where no profile holds."""
    kept: dict[object, Rulebook | None] = snapshot.store(__name__)
    if (key := (target.framework.name, target.tree or commit_of(target))) not in kept:
        kept[key] = _rulebook(snapshot, target)
    return kept[key]


def place_of(target: Target, citation: RuleCitation | None, reason: str) -> list[Place]:
    """A folder has no commit to link to, so its path and line stand alone."""
    if citation is None:
        return []
    name, (_, path, line) = target.framework.name, citation.code
    if citation.true_of:
        reason += f" True of {citation.true_of.label}; this code has changed since."
        name = target.framework.upstream or name
    url = permalink(name, citation.commit, path, line) if citation.commit else ""
    return [
        Place(repository=name, commit=citation.commit, path=path, line=line, reason=reason, url=url)
    ]


def _rulebook(snapshot: Snapshot, target: Target) -> Rulebook | None:
    name = target.framework.name
    if not (anchored := _profile(snapshot, target.framework)):
        return None
    tags = [release.tag for release in releases(snapshot, name)]
    if target.release and target.release.tag not in covered_tags(anchored, tags):
        return None
    commit = commit_of(target) or ""
    if target.tree:
        from uptake.objective.anchors import fingerprint_of

        fingerprint = fingerprint_of(target.tree, anchored.profile.anchors.values())
    else:
        fingerprint = load_fingerprints(snapshot.connection, name).get(commit, {})

    def schema_at(wanted: str) -> Schema | None:
        is_own = wanted == commit
        return schema_of(snapshot, target) if is_own else pack_of(snapshot, name).schema(wanted)

    return rulebook_at(anchored, commit, fingerprint, schema_at)


def _profile(snapshot: Snapshot, framework: FrameworkSummary) -> AnchoredProfile | None:
    if snapshot.analysis and not snapshot.analysis.with_catalog:
        return None
    path = profile_file_of(snapshot.remember(_find_profiles), framework.name, framework.upstream)
    return load_profile(path) if path else None


def _load_catalog(snapshot: Snapshot) -> Catalog:
    return load_catalog(snapshot.operator_catalog)


def _find_profiles(snapshot: Snapshot) -> dict[str, Path]:
    return profile_files(catalog_of(snapshot).profile_files)
