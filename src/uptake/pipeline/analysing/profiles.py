"""Work out what the profiles say of each tree. The search is slow, so its results are reused."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog
from uptake.catalog.profiles.loading import (
    AnchoredProfile,
    load_executed,
    load_profile,
    profile_file_of,
    profile_files,
)
from uptake.domain.anchors import Fingerprint
from uptake.domain.digests import digest_of
from uptake.domain.findings import FrameworkCopy
from uptake.domain.frameworks import Framework
from uptake.domain.offers import TreeOffers
from uptake.matching.codebase import SchemaAt
from uptake.objective.coverage import covered_tags, rulebook_at
from uptake.objective.tree_offers import OFFERS_VERSION, TreeOfferMaker
from uptake.store.facts.anchors import load_fingerprints


@dataclass(frozen=True)
class ProfileInputs:
    anchored: AnchoredProfile
    fingerprints: Mapping[str, Fingerprint]
    executed: Mapping[str, Mapping[str, str]]


def load_profile_inputs(
    connection: Connection, catalog: Catalog, frameworks: Iterable[Framework]
) -> dict[str, ProfileInputs]:
    """By framework."""
    files, executed = profile_files(catalog.profile_files), load_executed()
    return {
        name: ProfileInputs(
            load_profile(path), load_fingerprints(connection, name), executed.get(name, {})
        )
        for name, upstream in ((framework.name, framework.upstream) for framework in frameworks)
        if (path := profile_file_of(files, name, upstream))
    }


def judge_offers(
    copies: Iterable[FrameworkCopy],
    catalog: Catalog,
    profiles: Mapping[str, ProfileInputs],
    schemas: Mapping[str, SchemaAt],
    earlier: Iterable[TreeOffers],
) -> Iterator[TreeOffers]:
    reusable = {tree.inputs: tree for tree in earlier}
    methods = catalog.objectives_digest
    for copy in copies:
        name = copy.framework.name
        if not (copy.head and (profile := profiles.get(name))):
            continue
        anchored, maker = profile.anchored, TreeOfferMaker(catalog.methods, profile.executed)
        commits = {release.tag: release.commit for release in copy.releases}
        commits = {tag: commits[tag] for tag in covered_tags(anchored, list(commits))}
        for tag, commit in (commits | {"": copy.head}).items():
            fingerprint = profile.fingerprints.get(commit, {})
            schema_at = schemas.get(name, lambda _commit: None)
            if not (rulebook := rulebook_at(anchored, commit, fingerprint, schema_at)):
                continue
            executed = sorted(profile.executed.get(rulebook.read_in.name, {}).items())
            keys = sorted(rulebook.own_defaults.items()), sorted(rulebook.lost_keys)
            own = sorted(fingerprint.items()), keys, executed
            inputs = digest_of(OFFERS_VERSION, methods, anchored.digest, tag, commit, own)
            tree = reusable.get(inputs) or maker.tree(rulebook, tag, inputs)
            yield replace(tree, framework=name)
