"""Work out what the profiles say of each tree. The search is slow, so its results are reused."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from uptake.analysis.inputs import ProfileInputs
from uptake.catalog.loading import Catalog
from uptake.domain.digests import digest_of
from uptake.domain.findings import FrameworkCopy
from uptake.domain.offers import TreeOffers
from uptake.matching.codebase import SchemaAt
from uptake.objective.coverage import covered_tags, rulebook_at
from uptake.objective.tree_offers import OFFERS_VERSION, TreeOfferMaker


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
